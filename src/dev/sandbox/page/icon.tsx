import type { ReactNode } from 'react';

const PATHS = {
  attach: 'M10 4v12M4 10h12',
  close: 'M5 5l10 10M15 5L5 15',
  edit: 'M4 16l1-4 8-8 3 3-8 8zM11.5 5.5l3 3',
  file: 'M5 2.5h6l4 4v11H5zM11 2.5v4h4',
  menu: 'M3.5 5.5h13M3.5 10h13M3.5 14.5h13',
  reply: 'M3.5 4h13v9.5H9L5.5 16.5v-3h-2z',
  send: 'M3.5 3.5L17 10 3.5 16.5 5.5 10zM5.5 10H11',
  shortcut: 'M3.5 3.5h13v13h-13zM7 10.2l2.2 2.2L13.2 8',
};

interface IconButtonProps {
  icon: keyof typeof PATHS;
  label: string;
  onClick(): void;
  className?: string;
  disabled?: boolean;
}

export function Icon({ name }: { name: keyof typeof PATHS }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton({ icon, label, className = '', ...button }: IconButtonProps): ReactNode {
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
