import { type Folded, rawOf, type Span, slice, tidy, without } from '../../../lib/text/fold.ts';
import type { Calendar } from '../../../lib/time/calendar.ts';
import type { Timing } from '../../../lib/time/reading.ts';
import { findTiming } from '../../../lib/time/timing.ts';

/** A time, and what stood on either side of it, letter for letter. */
export interface CutTime {
  timing: Timing;
  /** Folded. */
  words: string;
  before: string;
  after: string;
}

export const REPEAT_WORD = /\b(?:every|each|daily|weekly|monthly|hourly|(?:on )?weekdays|on \w{3,6}days)\b|每|工作日/i;

/** No time takes longer to say. */
const REACH = 120;
const CLOCK_BEFORE = /\bat \d[\d:.]*(?: ?[ap]m)?,? $/;
/** These name the thing asked for, as in "weekly report", "today's runs" and "今天的实验". */
const ADJECTIVE_AT_END = /. (?:daily|weekly|monthly|hourly)$/;
const CHINESE_TOPIC = /(?:[今昨]天|[本这上]周)的/;
const POSSESSIVE = /^(?:'s|的)/;

function timeAlone(folded: Folded, { start, end }: Span, calendar: Calendar): Timing | null {
  const words = slice(folded, start, end);
  const { timing, spans } = findTiming(words, calendar);
  return spans.length > 0 && tidy(without(words, spans)).text === '' ? timing : null;
}

function isWordEnd(text: string, index: number): boolean {
  return !/^[a-z0-9:]{2}$/.test(text.slice(index - 1, index + 1)) || /^: ?$/.test(text.slice(index, index + 2));
}

/** The longest stretch from `start` that is nothing but a time. */
function timeFrom(folded: Folded, start: number, calendar: Calendar): CutTime | null {
  const { text } = folded;
  // Chinese has no space to keep 每天9点 from running into 今天的实验.
  const topic = CHINESE_TOPIC.exec(text.slice(start + 1, start + REACH))?.index;
  const reach = Math.min(text.length, start + (topic === undefined ? REACH : topic + 1));
  const { spans } = findTiming(slice(folded, start, reach), calendar);
  if (!spans.some((span) => span.start === 0)) return null;
  const lastRead = start + Math.max(...spans.map((span) => span.end));
  // Before a plural, as in "at 9 tasks", the hour is taken for a count.
  const hour = /^,? at \d{1,2}\b/.exec(text.slice(lastRead, lastRead + 8))?.[0] ?? '';
  for (let end = lastRead + hour.length; end > start; end -= 1) {
    if (!isWordEnd(text, end) || text[end - 1] === ' ' || POSSESSIVE.test(text.slice(end, end + 2))) continue;
    const words = text.slice(start, end);
    const describesRest = ADJECTIVE_AT_END.test(words) && words.search(REPEAT_WORD) < words.lastIndexOf(' ');
    const timing = describesRest ? null : timeAlone(folded, { start, end }, calendar);
    if (timing) return { timing, words, before: rawOf(folded, 0, start), after: rawOf(folded, end) };
  }
  return null;
}

function timeAtEnd(folded: Folded, calendar: Calendar): CutTime | null {
  const { text } = folded;
  const from = Math.max(0, text.length - REACH);
  const starts = findTiming(slice(folded, from), calendar).spans.map(({ start }) => from + start);
  for (const start of starts.sort((a, b) => a - b)) {
    const timing = timeAlone(folded, { start, end: folded.text.length }, calendar);
    if (timing) return { timing, words: text.slice(start), before: rawOf(folded, 0, start), after: '' };
  }
  return null;
}

/** When to run a request. Other times in it ("…show what is due on Friday") are left for the run to read. */
export function cutTime(folded: Folded, calendar: Calendar): CutTime | null {
  const opening = timeFrom(folded, 0, calendar);
  const isComplete = opening?.timing.stated.time && (opening.timing.recurrence || !REPEAT_WORD.test(opening.after));
  if (isComplete) return opening;
  const repeats = [...folded.text.matchAll(new RegExp(REPEAT_WORD, 'gi'))].slice(0, 4).flatMap(({ index }) => {
    const clock = CLOCK_BEFORE.exec(folded.text.slice(Math.max(0, index - 16), index))?.[0] ?? '';
    const found = timeFrom(folded, index - clock.length, calendar);
    const isAdjective = /^\w+ly\b/.test(folded.text.slice(index)) && !found?.timing.stated.time && found?.after;
    return found && !isAdjective ? [found] : [];
  });
  const candidates = opening ? [opening, ...repeats] : repeats;
  return candidates.find(({ timing }) => timing.stated.time) ?? candidates[0] ?? timeAtEnd(folded, calendar);
}
