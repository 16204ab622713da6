import { type Folded, fold } from '../../../../lib/text/fold.ts';
import { pattern } from '../../../../lib/text/pattern.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { startsWithTaskVerb } from '../intent/task-words.ts';
import type { TodoDraft } from '../reading.ts';
import { draftOfLine, type Framing, inheriting, withDescription } from './draft.ts';
import { draftWithEdgeMarks } from './edge-marks.ts';

const BULLET = /^(?:(?:[-*+–—] |[•◦▪·‣☐□]) ?(?:\[ ?\] ?)?|\[ ?\] ?|[(（]?\d{1,3}(?:[.．](?!\d)|[)）、]) ?)/;
const LIST_HEADING = pattern`
  ^(?:(?:my |the |these |some |following |\w+'s )*(?:to[ -]?dos?|tasks?|things(?: to do)?|items|action items|list|these|
  following)(?: list)?|
  (?:以下|这些|我的|的)?(?:待办|任务|事项|事情|清单){0,2})$`;

export interface Lines {
  first: string;
  /** Everything after the first line, as it was typed. */
  rest: string;
}

export function splitFirstLine(text: string): Lines {
  const trimmed = text.trim();
  const end = trimmed.indexOf('\n');
  return end < 0 ? { first: trimmed, rest: '' } : { first: trimmed.slice(0, end).trim(), rest: trimmed.slice(end + 1) };
}

function filled(text: string): string[] {
  return text.split('\n').filter((line) => line.trim() !== '');
}

export function hasBullet(line: string): boolean {
  return BULLET.test(line.trimStart());
}

/** Each bullet begins an item. Lines without one, and bullets set further in, describe the item above. */
function itemsOf(lines: string[], isBulleted: boolean): Lines[] {
  const indentOf = (line: string): number => line.length - line.trimStart().length;
  const margin = indentOf(lines[0] ?? '');
  const items: Lines[] = [];
  for (const line of lines) {
    const above = items.at(-1);
    if (above && isBulleted && (!hasBullet(line) || indentOf(line) > margin + 1)) above.rest += `${line}\n`;
    else items.push({ first: line.trim().replace(BULLET, ''), rest: '' });
  }
  return items;
}

function draftOfItem(
  { first, rest }: Lines,
  heading: TodoDraft | null,
  calendar: Calendar,
  framing: Framing,
): TodoDraft {
  const read = (line: string): TodoDraft => draftOfLine(fold(line), calendar, { isReminder: framing.isReminder });
  let draft = read(first);
  // Under the heading "tomorrow", "at 3" is tomorrow's.
  const day = heading?.timing.stated.day && !heading.timing.recurrence ? heading.timing.due?.slice(0, 10) : undefined;
  if (day && draft.timing.stated.time && !draft.timing.stated.day)
    draft = { ...draft, timing: read(`${day}, ${first}`).timing };
  return withDescription(heading ? inheriting(draft, heading) : draft, rest);
}

/** The first line is the to-do. A second that only gives a time or a priority counts; the others describe it. */
export function oneDraft(first: Folded, rest: string, calendar: Calendar, framing: Framing = {}): TodoDraft {
  const draft = draftOfLine(first, calendar, framing);
  if (rest.trim() === '') return draft;
  const next = splitFirstLine(rest);
  const second = draftOfLine(fold(next.first), calendar, framing);
  if (draft.title === '') return withDescription(inheriting(second, draft), next.rest);
  return withDescription(second.title === '' ? inheriting(draft, second) : draft, rest);
}

/** So many items are tried in search of the two that show a text to be a list. */
const MOST_SKIMMED = 8;

/**
 * A pasted list gives a to-do for each item, and its heading lends them its time, priority and tags. Only its first
 * items are read here, so that the cost of telling what a message means does not grow with their number.
 */
export function draftsOf(
  first: Folded,
  rest: string,
  calendar: Calendar,
  framing: Framing = {},
): { drafts: TodoDraft[]; unread?: (() => TodoDraft)[] } {
  const lines = filled(rest);
  const { items = [], heading = null, note = '' } = (lines.length > 0 && listIn(first, lines, calendar, framing)) || {};
  const read = (item: Lines): TodoDraft => {
    const draft = draftOfItem(item, heading, calendar, framing);
    return { ...draft, description: `${note}\n${draft.description}`.trim() };
  };
  const drafts: TodoDraft[] = [];
  let skimmed = 0;
  for (const item of items.slice(0, MOST_SKIMMED)) {
    const draft = read(item);
    skimmed += 1;
    if (draft.title !== '' && drafts.push(draft) === 2) break;
  }
  const unread = items.slice(skimmed).map((item) => () => draftWithEdgeMarks(read(item), item.first));
  if (unread.length > 0) return { drafts, unread };
  return { drafts: drafts.length > 0 ? drafts : [oneDraft(first, rest, calendar, framing)] };
}

/** Longer lines, and those with a full stop, are prose. */
function looksLikeTask(line: string): boolean {
  return line.length < 120 && !/[.。]$/.test(line.trim()) && startsWithTaskVerb(fold(line).text);
}

/** `note` opens the description of every item. */
function listIn(
  first: Folded,
  lines: string[],
  calendar: Calendar,
  framing: Framing,
): { items: Lines[]; heading?: TodoDraft; note?: string } | null {
  const all = [first.raw, ...lines];
  if (hasBullet(first.raw)) return { items: itemsOf(all, true) };
  const heading = draftOfLine(first, calendar, framing);
  const isBulleted = hasBullet(lines[0] ?? '');
  if (LIST_HEADING.test(fold(heading.title).text)) return { items: itemsOf(lines, isBulleted), heading };
  // A heading that overflows its title is prose, and is kept whole as one to-do.
  if (isBulleted && first.text.endsWith(':') && lines.length > 1 && heading.description === '')
    return { items: itemsOf(lines, true), heading, note: heading.title };
  return lines.length > 1 && all.every(looksLikeTask) ? { items: itemsOf(all, false) } : null;
}
