import { type Folded, rawOf, type Span, shown, spanOf, tidy, without } from '../../../../lib/text/fold.ts';
import { anyOf, pattern } from '../../../../lib/text/pattern.ts';
import {
  type Calendar,
  type Day,
  endOfMonth,
  formatDay,
  inWeekOf,
  SUNDAY,
  startOfMonth,
  weekdayOf,
} from '../../../../lib/time/calendar.ts';
import { findPhrases } from '../../../../lib/time/chrono.ts';
import { resolveDays } from '../../../../lib/time/resolve-day.ts';
import { placePhrases } from '../../../../lib/time/roles.ts';
import { findPriority, priorityNamed } from '../draft/priority.ts';
import { findTags, normalTag } from '../draft/tags.ts';
import type { TodoFilter } from '../reading.ts';
import { CHINESE_LIST, ITEM, LIST } from './vocabulary.ts';

const MARKERS: [RegExp, TodoFilter][] = [
  [/\b(?:overdue|past due|late|missed)\b|已?经?(?:逾期|过期|超期|超时)了?/, { overdue: true }],
  [
    pattern`
      \b(?:open|pending|unfinished|incomplete|outstanding|remaining|left|not (?:yet )?done|(?:to|get) (?:be )?done|
      needs doing)\b|
      [未没]有?(?:完成|做完|做)|
      要完成`,
    {},
  ],
  [/\barchived?\b|已?归档/, { status: 'archived' }],
  [
    pattern`
      (?<!to |my |not |be |get |yet )\b(?:done|completed|finished|closed)\b|
      \bmy (?:done|completed|finished)\b|
      \bdid i (?:finish|complete|get done)\b|
      (?<![未没要有])已?经?(?:完成|做完)了?`,
    { status: 'done' },
  ],
  [/\b(?:urgent|important)\b|紧急|重要/, { priority: 'high' }],
];

const PERIOD = pattern`
  \b(?:(?<which>this|next|last) (?<unit>week|month)\b(?:'s)?|(?:the )?next (?<days>\d{1,3}) days\b|
  (?<upcoming>upcoming|coming up)\b)|
  (?<step>[这本下上])个?(?:(?<week>周|星期|礼拜)(?![一二三四五六日天末])|月(?![\d底初末]))|(?:未来|接下来)
  (?<chineseDays>\d{1,3})天`;

function periodOf(match: RegExpExecArray, today: Day): [from: Day, to?: Day] {
  const { which, unit, days, upcoming, step, week, chineseDays } = match.groups ?? {};
  if (upcoming) return [today];
  if (days ?? chineseDays) return [today, today + Number(days ?? chineseDays)];
  const steps = { next: 1, 下: 1, last: -1, 上: -1 }[which ?? step ?? ''] ?? 0;
  if (unit === 'week' || week) return [inWeekOf(today, 1) + 7 * steps, inWeekOf(today, SUNDAY) + 7 * steps];
  return [startOfMonth(today, steps), endOfMonth(today, steps)];
}

function findDays({ text }: Folded, calendar: Calendar): { days: TodoFilter; spans: Span[] } {
  const period = PERIOD.exec(text);
  const [phrase] = placePhrases(findPhrases(text).slice(0, 1), text);
  if (period && !phrase?.facts.weekday) {
    const [from, to] = periodOf(period, calendar.today);
    return { days: { dueFrom: formatDay(from), ...(to && { dueTo: formatDay(to) }) }, spans: [spanOf(period)] };
  }
  const [day] = (phrase && resolveDays(phrase.facts, calendar)) ?? [];
  if (!phrase || day === undefined) return { days: {}, spans: [] };
  const words = text.slice(phrase.extent.start, phrase.extent.end);
  const last = /weekend|周末/.test(words) ? day + SUNDAY - weekdayOf(day) : day;
  const isLimit = /\b(?:by|before|until|within|in)\b|[前内]$/.test(words);
  const end = phrase.extent.end + (text.startsWith("'s", phrase.extent.end) ? 2 : 0);
  return {
    days: { ...(!isLimit && { dueFrom: formatDay(day) }), dueTo: formatDay(last) },
    spans: [{ ...phrase.extent, end }],
  };
}

const FILLER = anyOf(`
  all every everything anything my our the of that that's are is which due for on in from with i have got still currently
  things stuff ones items and about
`);
const FILLERS = new RegExp(
  pattern`\b(?:${LIST}|${ITEM}|${FILLER})(?![a-z0-9'])|${CHINESE_LIST}|所有|全部|一切|到期|事情|事项|[的都我里中上]
    (?=${CHINESE_LIST}|[的都]|$)|^[我的]`,
  'g',
);
const TAGGED = /(?:\btag(?:ged)?(?: with| as)?:? |标签[是为:]?)#?(?<tag>[\p{L}\p{N}_-]{1,50}?)(?=$|[ ,的])/du;

/** The conditions that a text names, and its other words. */
export function findFilter(folded: Folded, calendar: Calendar): { filter: TodoFilter; rest: Folded } {
  const { days, spans } = findDays(folded, calendar);
  const filter: TodoFilter = { ...days };
  for (const [marker, condition] of MARKERS) {
    const match = marker.exec(folded.text);
    if (!match) continue;
    Object.assign(filter, condition);
    spans.push(spanOf(match));
  }
  const { priority, spans: prioritySpans } = findPriority(folded);
  if (priority) filter.priority = priority;
  const tagged = TAGGED.exec(folded.text);
  const [tagStart, tagEnd] = tagged?.indices?.groups?.tag ?? [0, 0];
  const { tags, spans: tagSpans } = findTags(folded);
  const tag = tagged ? normalTag(rawOf(folded, tagStart, tagEnd)) : tags[0];
  if (tag) filter.tag = tag;
  // "What did I finish today" asks when it was finished.
  const { dueFrom: doneFrom, dueTo: doneTo, ...undated } = filter;
  const isByCompletion = filter.status === 'done' && doneTo && !/\bdue\b|到期|截止/.test(folded.text);
  return {
    filter: isByCompletion ? { ...undated, doneFrom, doneTo } : filter,
    rest: without(folded, [...spans, ...prioritySpans, ...tagSpans, ...(tagged ? [spanOf(tagged)] : [])]),
  };
}

/** "Overdue", "all done", "#work this week": any word that is no condition is looked for in titles. */
export function readFilter(folded: Folded, calendar: Calendar): TodoFilter {
  const { filter, rest } = findFilter(folded, calendar);
  const fillers = [...rest.text.matchAll(FILLERS)].map(spanOf);
  // Only filler at the edges goes, so that "plan for the offsite" is still found as written.
  const isEdge = (gap: string): boolean => gap.trim() === '';
  let [start, end] = [0, rest.text.length];
  for (const span of fillers)
    if (span.start >= start && isEdge(rest.text.slice(start, Math.min(span.start, start + 2)))) start = span.end;
  for (const span of fillers.toReversed())
    if (span.end <= end && isEdge(rest.text.slice(Math.max(span.end, end - 2), end))) end = span.start;
  const words = tidy(
    without(rest, [
      { start: 0, end: start },
      { start: Math.max(start, end), end: rest.text.length },
    ]),
  );
  const priority = priorityNamed(words.text);
  if (priority) return { ...filter, priority };
  return words.text ? { ...filter, words: shown(words) } : filter;
}
