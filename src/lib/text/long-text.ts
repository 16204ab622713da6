import { giveWay } from '../async/give-way.ts';
import { findPersonalData, type PersonalKind, redact } from './personal-data.ts';
import { findSecrets, HIDDEN, replaceSpans, type Span } from './secrets.ts';

/** Longer than any secret, together with the words that give it away. */
export const SECRET_MARGIN = 10_000;
const WINDOW_LENGTH = 100_000;

/** A stretch of a text, with its margins. */
export interface TextWindow {
  text: string;
  /** Where `text` begins in the whole. */
  offset: number;
  /** Where the stretch itself lies in `text`. */
  from: number;
  to: number;
}

/** Goes through a text a stretch at a time, and lets other work run between them. */
export async function* windowsOf(text: string): AsyncGenerator<TextWindow> {
  for (let start = 0; start < text.length; start += WINDOW_LENGTH) {
    if (text.length > WINDOW_LENGTH) await giveWay();
    const offset = Math.max(0, start - SECRET_MARGIN);
    const from = start - offset;
    yield { text: text.slice(offset, start + WINDOW_LENGTH + SECRET_MARGIN), offset, from, to: from + WINDOW_LENGTH };
  }
}

/** `redact`, for a text that may have megabytes. */
export async function redactInTurns(text: string, kinds: readonly PersonalKind[] = [], spared = ''): Promise<string> {
  if (text.length <= WINDOW_LENGTH) return redact(text, kinds, spared);
  const safe = await replaceInTurns(text, findSecrets, () => HIDDEN);
  if (kinds.length === 0) return safe;
  const findPersonal = (part: string): Span[] =>
    findPersonalData(part, kinds).filter(({ start, end }) => !spared.includes(part.slice(start, end)));
  return replaceInTurns(safe, findPersonal, ({ kind }) => `[${kind}]`);
}

/** `hideSecrets`, for a text that may have megabytes. */
export function hideSecretsInTurns(text: string, known: readonly string[]): Promise<string> {
  return redactInTurns(known.reduce((rest, secret) => (secret ? rest.replaceAll(secret, HIDDEN) : rest), text));
}

async function replaceInTurns(
  whole: string,
  find: (text: string) => Span[],
  mark: (span: Span) => string,
): Promise<string> {
  const pieces: string[] = [];
  let done = 0;
  for await (const { text, offset, from, to } of windowsOf(whole)) {
    const spans = find(text)
      .filter(({ start, end }) => start >= from && start < to && offset + end > done)
      .map(({ kind, start, end }) => ({ kind, start: Math.max(0, offset + start - done), end: offset + end - done }));
    const end = done + (spans.at(-1)?.end ?? 0);
    if (end > done) pieces.push(replaceSpans(whole.slice(done, end), spans, mark));
    done = end;
  }
  return pieces.join('') + whole.slice(done);
}
