import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { useViewer } from '../viewer.ts';
import { Icon } from './icon.tsx';

const TYPING_PAUSE_MS = 250;

interface ToggleGroupProps<Value> {
  label: string;
  options: [value: NoInfer<Value>, label: string][];
  chosen: Value;
  onChoose(value: NoInfer<Value>): void;
}

export function ToggleGroup<Value extends string>({
  label,
  options,
  chosen,
  onChoose,
}: ToggleGroupProps<Value>): ReactNode {
  return (
    <fieldset className="choices" aria-label={label}>
      {options.map(([value, text]) => (
        <button key={value} type="button" aria-pressed={value === chosen} onClick={() => onChoose(value)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** A view's filters are the query string. Setting one adds nothing to the browser's history, and '' removes it. */
export function useFilters(): [URLSearchParams, (changes: Record<string, string>) => void] {
  const [filters, setSearchParams] = useSearchParams();
  // `filters` is as of the last render, so a change made since then would be lost.
  const current = (): URLSearchParams => new URLSearchParams(location.hash.split('?')[1]);
  return [filters, (changes) => setSearchParams(withChanges(current(), changes), { replace: true })];
}

function withChanges(filters: URLSearchParams, changes: Record<string, string>): URLSearchParams {
  const entries = Object.entries({ ...Object.fromEntries(filters), ...changes });
  return new URLSearchParams(entries.filter(([, value]) => value !== ''));
}

/** Keeps its words in the address as `q`, and goes back to the first page when they change. */
export function SearchBox({ label }: { label: string }): ReactNode {
  const [filters, setFilters] = useFilters();
  const words = filters.get('q') ?? '';
  const [typed, setTyped] = useState<string | null>(null);
  const search = useEffectEvent((q: string) => setFilters({ q, from: '' }));
  useEffect(() => setTyped((current) => (current === words ? null : current)), [words]);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => search(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <label className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={typed ?? words}
        onChange={(event) => setTyped(event.target.value)}
      />
    </label>
  );
}

/** The page is `from` in the address. Each is a step of the browser's history, so Back goes to the one before. */
export function Pager({ next, label }: { next: string | null; label?: string }): ReactNode {
  const { t } = useViewer();
  const [filters, setFilters] = useFilters();
  if (!filters.get('from') && next === null) return null;
  return (
    <div className="row end">
      {filters.get('from') && (
        <button type="button" className="button" onClick={() => setFilters({ from: '' })}>
          {t.newest}
        </button>
      )}
      {next !== null && (
        <Link className="button" to={`?${withChanges(filters, { from: next })}`} onClick={() => scrollTo(0, 0)}>
          {label ?? t.older}
        </Link>
      )}
    </div>
  );
}
