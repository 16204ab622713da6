import type { ReactNode } from 'react';

const PATHS = {
  overview: 'M4 16V10M10 16V4M16 16V8',
  tasks: 'M3 5.5l1.5 1.5L7 4.5M10 6h7M3 13.5L4.5 15 7 12.5M10 14h7',
  drafts: 'M5 2.5h6l4 4v11H5zM8 10.5h4M8 13.5h4',
  registry: 'M3.5 3.5h5v5h-5zM11.5 3.5h5v5h-5zM3.5 11.5h5v5h-5zM11.5 11.5h5v5h-5z',
  evals: 'M7 3h6M8 3v5l-4 8.5h12L12 8V3M6 12.5h8',
  leave: 'M8 3.5H4v13h4M13 6.5l3.5 3.5-3.5 3.5M16.5 10H8',
  search: 'M9 3.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11M13 13l4 4',
  table: 'M3.5 4.5h13v11h-13zM3.5 8.5h13M3.5 12h13M8 4.5v11',
  back: 'M12 5l-5 5 5 5',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
