import type { ReactNode } from 'react';

/** The reversed flex box makes the browser itself hold the view at the end until the reader scrolls away. */
export function Scroller({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="scroller">
      <div role="log" aria-label={label}>
        {children}
      </div>
    </div>
  );
}
