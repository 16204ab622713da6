import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { OutcomeUnknown, ToolError } from '../../errors.ts';
import {
  COMMAND_FAILED,
  OUTCOME_UNKNOWN,
  PARTLY_DONE,
  PROBLEM_META,
  type Risk,
  type ToolResult,
} from '../../types/tool.ts';
import { shorten } from '../../wording/format.ts';
import { MAX_CAUSE_LENGTH } from './failures.ts';

/** Of one result, as base64: about 10 MB. */
const MAX_MEDIA_LENGTH = 14_000_000;

/** 10 MB, however one counts. */
const MAX_TEXT_LENGTH = 10 * 2 ** 20;
/** Parsing more would hold up everybody else. */
export const MAX_PARSED_LENGTH = 1_000_000;

/** Of an error's structured content, which is kept in the row of its call. */
const MAX_DETAILS_LENGTH = 100_000;

/** The likeliest first: beside a description, `error` is only a code. In lower case, and without `-` or `_`. */
const MESSAGE_KEYS = [
  'message',
  'errormessage',
  'errordescription',
  'msg',
  'detail',
  'error',
  'errors',
  'description',
  'title',
  'result',
];
const MAX_MESSAGE_DEPTH = 4;

/** What stands in for a result that cannot be taken. The tool ran, so it is no refusal. */
export function tooLarge(why: string): CallToolResult {
  const text = `The tool ran, but its result was dropped. ${why}. Ask it for less.`;
  return { isError: true, content: [{ type: 'text', text }] };
}

export function readResult(
  result: CallToolResult,
  { risk, repeatable, internal }: { risk: Risk; repeatable: boolean; internal: boolean },
): ToolResult {
  const text = result.content.map(textOf).join('\n');
  if (!result.isError && !internal && isOverLimit(text, result.content)) {
    return readResult(tooLarge('Its answer is over the limit of 10 MB'), { risk, repeatable, internal });
  }
  if (!result.isError) {
    const output = result.structuredContent ?? null;
    if (internal && output) return { outcome: 'done', output, text: '' };
    // Some servers repeat their content parts, base64 and all, as structured content.
    const repeatsParts = output && isDeepStrictEqual(output, { content: result.content });
    const own = repeatsParts ? null : output;
    return withMedia({ outcome: 'done', output: own, text: own && isCopy(text, own) ? '' : text }, result.content);
  }
  const problem = result._meta?.[PROBLEM_META];
  const code = typeof problem === 'string' ? problem : null;
  // A failed command's structured content is its output, which is worded elsewhere.
  const details = code === COMMAND_FAILED ? undefined : result.structuredContent;
  const json = details && Object.keys(details).length > 0 ? JSON.stringify(details) : '';
  const adds = details && json && !isCopy(text, details) && !isDeepStrictEqual(details, { content: result.content });
  // A text that only repeats the JSON is no better to read.
  const worded = details && (!text.trim() || (!adds && text.trim().startsWith('{'))) ? splitMessage(details) : null;
  const said = (worded ? [worded.message, JSON.stringify(worded.rest)] : [text.trim(), adds ? json : '']).filter(
    Boolean,
  );
  const cause =
    said.map((part) => shorten(part, MAX_CAUSE_LENGTH / said.length)).join('\n') ||
    'The tool reported an error, and gave no reason.';
  if (code === OUTCOME_UNKNOWN) throw new OutcomeUnknown(cause);
  // Any other code is a refusal, which says that nothing was changed. A bare `isError` does not say so.
  const ran = code === COMMAND_FAILED || code === PARTLY_DONE || (code === null && !internal);
  const mayHaveChanged = ran && !(risk === 'read' && repeatable);
  const output = json.length <= MAX_DETAILS_LENGTH ? result.structuredContent : null;
  throw new ToolError(cause, { code, safeToRepeat: repeatable, mayHaveChanged, output });
}

/** The words for people in an error's structured content, and all else that it holds. */
function splitMessage(value: unknown, depth = 0): { message: string; rest: unknown } | null {
  if (typeof value === 'string') return value.trim() ? { message: value.trim(), rest: undefined } : null;
  if (depth > MAX_MESSAGE_DEPTH || typeof value !== 'object' || value === null) return null;
  if (Array.isArray(value)) {
    const first = splitMessage(value[0], depth + 1);
    return first && { ...first, rest: unlessEmpty([first.rest ?? [], value.slice(1)].flat()) };
  }
  const entries = Object.entries(value);
  for (const name of MESSAGE_KEYS) {
    const [key, inner] = entries.find(([given]) => given.toLowerCase().replace(/[_-]/g, '') === name) ?? [];
    const found = splitMessage(inner, depth + 1);
    if (!found) continue;
    const rest = entries.map(([given, item]) => [given, given === key ? found.rest : item]);
    return { ...found, rest: unlessEmpty(Object.fromEntries(rest.filter(([, item]) => item !== undefined))) };
  }
  return null;
}

function unlessEmpty(value: object): object | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

/** Beside structured content, the text is usually a copy of it, or of its only member. */
function isCopy(text: string, output: Record<string, unknown>): boolean {
  const members = Object.values(output);
  const forms = members.length === 1 ? [output, members[0]] : [output];
  if (forms.includes(text)) return true;
  if (text.length > MAX_PARSED_LENGTH) return forms.some((form) => JSON.stringify(form) === text);
  try {
    const parsed: unknown = JSON.parse(text);
    return forms.some((form) => isDeepStrictEqual(form, parsed));
  } catch {
    return false;
  }
}

/** Of several files, those that fit are kept. */
function isOverLimit(text: string, content: ContentBlock[]): boolean {
  const media = mediaOf(content);
  const noneFits = media.length > 0 && media.every(({ base64 }) => base64.length > MAX_MEDIA_LENGTH);
  return noneFits || text.length > MAX_TEXT_LENGTH;
}

function mediaOf(content: ContentBlock[]): NonNullable<ToolResult['media']> {
  return content.flatMap((part) => {
    if (part.type === 'image' || part.type === 'audio') return { mimeType: part.mimeType, base64: part.data };
    if (part.type !== 'resource' || !('blob' in part.resource)) return [];
    return { mimeType: part.resource.mimeType ?? 'application/octet-stream', base64: part.resource.blob };
  });
}

function withMedia(result: ToolResult, content: ContentBlock[]): ToolResult {
  const media = mediaOf(content);
  if (media.length === 0) return result;
  let length = 0;
  const kept = media.filter(({ base64 }) => {
    const fits = length + base64.length <= MAX_MEDIA_LENGTH;
    if (fits) length += base64.length;
    return fits;
  });
  const lost = media.length - kept.length;
  const text = lost > 0 ? `${result.text}\n[${lost} left out: over the limit of 10 MB]` : result.text;
  return { ...result, text, media: kept };
}

/** What is not text is named, so that the result does not pass for an empty one. */
function textOf(part: ContentBlock): string {
  switch (part.type) {
    case 'text':
      return part.text;
    case 'resource':
      return 'text' in part.resource ? part.resource.text : `[resource: ${part.resource.uri}]`;
    case 'resource_link':
      return `[resource: ${part.uri}]`;
    default:
      return `[${part.type}: ${part.mimeType}]`;
  }
}
