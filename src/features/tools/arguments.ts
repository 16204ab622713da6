import { Refusal, type ToolArguments } from '../../index.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Language } from '../../lib/text/language.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { unlinked, withFlagDashes } from './language/as-typed.ts';
import type { Messages } from './wording.ts';
import { messages } from './wording.ts';

const CODE_MARKS = /^(`{1,3})(?:json)?([\s\S]*)\1$/;
/** A string in straight or curly quotes, or a no-break space between them. An open one runs to the end, to stay linear. */
const PIECE = /"(?:[^"\\]|\\.?)*(?:"|$)|[“”„]((?:[^\\]|\\.?)*?)(?:[“”"](?=\s*(?:[,:}\]]|$))|$)|\u00a0/gs;

/** What the person typed, before Slack linked and escaped it. */
export function asTyped(wire: string): string {
  return decodeSlackText(unlinked(wire)).trim();
}

export function readArguments(typed: string, language: Language): ToolArguments {
  const t = messages(language).tools;
  const text = withFlagDashes(typed.replace(CODE_MARKS, '$2').trim()) || '{}';
  const value = parseLeniently(text, t);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new Refusal(t.notAnObject);
  if (holdsInexactNumber(value)) throw new Refusal(t.inexactNumber);
  // callTool drops it too; here it is kept out of the arguments that the answer shows.
  const { confirm: _claimed, ...args } = value as ToolArguments;
  return args;
}

/** Curly quotes inside a string belong to its text, so the gentlest repair that parses wins. */
function parseLeniently(text: string, t: Messages['tools']): unknown {
  const delimited = text.replace(PIECE, (piece, inner?: string) =>
    inner === undefined ? piece.replace(/^\u00a0/, ' ') : `"${inner}"`,
  );
  let cause = '';
  for (const candidate of [text, delimited, text.replace(/[“”„]/g, '"')]) {
    try {
      return JSON.parse(candidate);
    } catch (error) {
      cause = messageOf(error);
    }
  }
  throw new Refusal(t.badJson(cause));
}

/** A long id that was rounded would name something else. */
function holdsInexactNumber(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsInexactNumber);
}
