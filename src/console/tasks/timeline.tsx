import { Children, type ReactNode } from 'react';
import { Badge, toneOf } from '../components/layout.tsx';
import type { TimelineEntry } from '../contract.ts';
import { useViewer } from '../viewer.ts';

/** What needs no badge, because it is what usually happens. */
const USUAL = ['done', 'allow', 'saved', 'ok'];

export function Timeline({ entries }: { entries: TimelineEntry[] }): ReactNode {
  return <ol className="timeline">{Children.toArray(entries.map(itemOf))}</ol>;
}

function itemOf(entry: TimelineEntry): ReactNode {
  return (
    <li className={`${entry.kind} ${toneOf(entry.outcome)}`}>
      <Entry entry={entry} />
      {entry.events && entry.events.length > 0 && <ol>{Children.toArray(entry.events.map(itemOf))}</ol>}
    </li>
  );
}

function Entry({ entry }: { entry: TimelineEntry }): ReactNode {
  const { t, format } = useViewer();
  const { kind, name, outcome, at, ms, by, tokens, input, output, cause } = entry;
  const kinds: Record<string, string> = t.task.kind;
  const remarks = [
    kind === 'decision' && outcome !== name && `→ ${outcome}`,
    by,
    tokens && t.task.tokens(format.count(tokens)),
  ];
  const line = (
    <>
      <span className="kind">{kinds[kind] ?? kind}</span>
      <span className="name">
        {name} <small>{remarks.filter(Boolean).join(' · ')}</small>
      </span>
      {kind !== 'decision' && (kind === 'task' || !USUAL.includes(outcome)) && <Badge state={outcome} />}
      <time dateTime={at} title={format.time(at)}>
        {ms === null ? format.clock(at) : format.duration(ms)}
      </time>
    </>
  );
  if (!input && !output && !cause) return <div className="line">{line}</div>;
  return (
    <details open={cause !== undefined && kind !== 'task'}>
      <summary className="line">{line}</summary>
      <Value label={t.task.input} text={input} />
      <Value label={t.task.output} text={output} />
      <Value label={t.task.cause} text={cause} />
    </details>
  );
}

function Value({ label, text }: { label: string; text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <figure>
      <figcaption>{label}</figcaption>
      <pre>{text}</pre>
    </figure>
  );
}
