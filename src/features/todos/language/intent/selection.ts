import { MAX_TODOS_PER_CALL } from '../../../../../servers/todos/contract/tools.ts';
import { type Folded, shown, slice, spanOf, strip, tidy, without } from '../../../../lib/text/fold.ts';
import { part, pattern } from '../../../../lib/text/pattern.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { findPhrases } from '../../../../lib/time/chrono.ts';
import { MONTH } from '../../../../lib/time/en/words.ts';
import type { Selection, SeriesScope } from '../reading.ts';
import { readFilter } from './filter.ts';
import { CHINESE_ITEM, CHINESE_LIST, ITEM, LIST, PRONOUN } from './vocabulary.ts';

/** Digits that go on into a time or a length are no id. */
const ID = part`#?\d{1,9}(?![\da-z点时月日天分个]|[:./]\d|小时| (?:[ap]\.?m|min|minutes?|hours?|days?|weeks?|
  ${MONTH})\b)`;
const IDS = part`(?:(?:${ITEM}s?|number|no\.) |${CHINESE_ITEM}|第)?${ID}
  (?:(?:,? and |, ?| ?& ?| |-|[和与])${ID})*[号条项]?`;
const LEADING_IDS = pattern`^${IDS}`;
const ONLY_IDS = pattern`^${IDS}个?${CHINESE_ITEM}?$`;
const LONGEST_RANGE = 200;

function numbersIn(text: string): number[] {
  const numbers = new Set<number>();
  for (const [, first, last = first] of text.matchAll(/(\d+)(?:-#?(\d+))?/g)) {
    const [from, to] = [Number(first), Number(last)];
    if (to < from || to - from >= LONGEST_RANGE) numbers.add(from).add(to);
    else for (let number = from; number <= to; number++) numbers.add(number);
    // That many are refused, however many more there are.
    if (numbers.size > MAX_TODOS_PER_CALL) break;
  }
  return [...numbers];
}

const LEADING_PRONOUN = pattern`^${PRONOUN}(?![a-z'周月]|星期| (?:morning|afternoon|evening|week|month|\w+day))`;

/** "3 friday 2pm" and "it friday": ids or a pronoun, and what follows them. */
export function splitLeadingSelection(folded: Folded): { selection: Selection; rest: Folded } | null {
  const ids = LEADING_IDS.exec(folded.text);
  if (ids) return { selection: { kind: 'numbers', numbers: numbersIn(ids[0]) }, rest: slice(folded, ids[0].length) };
  const pronoun = LEADING_PRONOUN.exec(folded.text);
  return pronoun && { selection: { kind: 'context' }, rest: slice(folded, pronoun[0].length) };
}

const ON_LIST = pattern`(?:^| )(?:(?:off|out) of|from|off|on|in|of) ${LIST}.{0,20}$|^[从在]?${CHINESE_LIST}
  (?:[里中上]面?的?)|从${CHINESE_LIST}[里中上]?面?$`;
const WHOLE_LIST = pattern`^(?:${LIST}|(?:the )?(?:items|things|contents)|(?:我的?)?${CHINESE_ITEM}?(?:列表|清单))$`;
const NOTHING_NAMED = pattern`^(?:(?:(?:my|the|this|that) )?(?:(?:last|latest) )?${ITEM}|${PRONOUN}|
  (?:我的?|${PRONOUN}|刚才的?)?${CHINESE_ITEM})?$`;
const MANY = pattern`
  ^(?:all|every|everything|anything)\b(?![ -]hands)|^(?:my |the )?(?:overdue|done|completed|finished|archived)
  (?: (?:ones|items|${LIST}))?$|
  ^#\D|\b(?:tasks|reminders|to-?dos)(?: (?:for|due|on) .{1,30})?$|所有|全部|都$|^已?(?:逾期|过期|完成)的`;
const NAMES_ITEM = pattern`\b${ITEM}\b|${CHINESE_ITEM}`;
const NAMING = [
  pattern`^(?:(?:my|the|a|that|this) )?${ITEM}(?: (?:to|for|about|called|named|of|that says)|:) |
    ^(?:my|the) (?:(?:to-?do|task) )?|^(?:我的|关于)`,
  pattern` ${ITEM}$|(?:的|这个|这条|那个)?${CHINESE_ITEM}$`,
];

export function readSelection(words: Folded, calendar: Calendar): Selection {
  const named = tidy(strip(words, ON_LIST));
  const { text } = named;
  if (ONLY_IDS.test(text)) return { kind: 'numbers', numbers: numbersIn(text) };
  if (NOTHING_NAMED.test(text)) return { kind: 'context' };
  if (WHOLE_LIST.test(text)) return { kind: 'filter', filter: {} };
  if (MANY.test(text)) return { kind: 'filter', filter: readFilter(named, calendar) };
  const name = tidy(strip(named, ...NAMING));
  // "Tomorrow's reminder" is known by its day and not by its title.
  const filter = name.text === text || !NAMES_ITEM.test(text) ? null : readFilter(name, calendar);
  if (filter?.dueTo && !filter.words && !findPhrases(name.text)[0]?.facts.clock) return { kind: 'filter', filter };
  return { kind: 'words', words: shown(name) || shown(named) };
}

const SCOPE = pattern`
  (?<one>\b(?:(?:just|only) (?:for )?this (?:one|time|once|occurrence)|(?:for )?this (?:time|occurrence)(?: only)?|
  this one only)\b(?: of\b)?|[仅只]?(?:这一?次|本次)的?)|
  \b(?:(?:for )?(?:all|every) (?:future )?(?:occurrences?|repeats)|the (?:whole |entire )?series|from now on|for good)\b
  (?: of\b)?|整个系列|以后都|所有重复`;

export function findScope(folded: Folded): { scope: SeriesScope; rest: Folded } {
  const match = SCOPE.exec(folded.text);
  if (!match) return { scope: null, rest: folded };
  return { scope: match.groups?.one ? 'one' : 'all', rest: tidy(without(folded, [spanOf(match)])) };
}
