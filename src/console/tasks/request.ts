import type { TaskRow } from '../contract.ts';

/** As the person typed it. */
export function requestOf({ command, words }: TaskRow): string {
  return command ? `/${command} ${words}`.trim() : words;
}
