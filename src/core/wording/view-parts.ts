import type { Due } from '../../lib/time/due.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import type { Button } from '../types/view.ts';
import type { Reader } from '../types/workflow.ts';
import { formatDue } from './format.ts';

/** Between the facts of one line. */
export const DOT = '  ·  ';

export function when({ person, language, now }: Reader, due: Due): string {
  return formatDue(due, { zone: person.zone, language, now });
}

export function runButton(
  label: string,
  name: string,
  input: Record<string, unknown>,
  style?: Button['style'],
): Button {
  return { label, style, action: { kind: 'run', name, input } };
}

export function readingContext({ person, now }: Pick<Reader, 'person' | 'now'>): ReadingContext {
  return { now, zone: person.zone, locale: person.locale ?? undefined };
}
