import type { ReactNode } from 'react';
import { useViewer } from '../viewer.ts';
import { Blocks } from './blocks.tsx';

export function Home(): ReactNode {
  const { home } = useViewer();
  return (
    <div className="home" role="tabpanel" aria-label="Home">
      {home ? (
        <Blocks blocks={home.blocks} surface="home" />
      ) : (
        <p className="empty">Errand has put nothing here yet.</p>
      )}
    </div>
  );
}
