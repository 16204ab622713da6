import type { Due } from '../domain/todo.ts';
import type { Button } from '../domain/view.ts';
import type { Reader } from '../domain/workflow.ts';
import { formatDue } from '../language/messages/format.ts';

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
