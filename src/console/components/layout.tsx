import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'react-router';
import { useViewer } from '../viewer.ts';
import { Icon, type IconName } from './icon.tsx';

interface HeadingProps {
  title: string;
  about?: ReactNode;
  back?: 'tasks' | 'drafts';
  children?: ReactNode;
}

/** It takes the focus, so that a keyboard and a screen reader start at the top of each new view. */
export function Heading({ title, about, back, children }: HeadingProps): ReactNode {
  const { t } = useViewer();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title.slice(0, 80)} · Errand`;
  }, [title]);
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, []);
  return (
    <div className="heading">
      <div>
        {back && (
          <Link className="back" to={`/${back}`}>
            <Icon name="back" />
            {t.section[back]}
          </Link>
        )}
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {about && <p className="about">{about}</p>}
      </div>
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function EmptyState({ icon, title, hint }: { icon: IconName; title: string; hint: string }): ReactNode {
  return (
    <div className="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      <p>{hint.split('`').map((piece, index) => (index % 2 === 1 ? <code key={piece}>{piece}</code> : piece))}</p>
    </div>
  );
}

const TONES = {
  good: ['done', 'published', 'archived', 'ready', 'answered', 'passed'],
  bad: ['failed', 'down', 'refuse', 'missed', 'destructive', 'timed_out', 'unavailable', 'unreadable', 'rejected'],
  wary: ['waiting', 'pending', 'paused', 'unknown', 'withdrawn', 'write', 'rate_limited', 'truncated', 'ask'],
  busy: ['queued', 'running', 'connecting', 'publishing', 'draft'],
};

export function toneOf(state: string): string {
  return Object.entries(TONES).find(([, states]) => states.includes(state))?.[0] ?? 'plain';
}

export function Badge({ state }: { state: string }): ReactNode {
  const words: Record<string, string> = useViewer().t.state;
  return <span className={`badge ${toneOf(state)}`}>{words[state] ?? state.replaceAll('_', ' ')}</span>;
}
