import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from './icon.tsx';

interface DialogProps {
  title: string;
  onClose(): void;
  footer: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, onClose, footer, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('input, textarea, select')?.focus();
  }, []);

  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onCancel={(event) => {
        event.stopPropagation();
        onClose();
      }}
    >
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Dismiss" onClick={onClose} />
      </header>
      <div className="dialog-body">{children}</div>
      <footer>{footer}</footer>
    </dialog>
  );
}
