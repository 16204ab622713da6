import type { ParsingContext, ParsingResult, Refiner } from 'chrono-node';
import { anyOf, HAS_HAN, pattern } from '../text/pattern.ts';
import { type Facts, namesDay, pool } from './facts.ts';
import { Phrase, spanOfResult } from './phrase.ts';
import { settledIn } from './resolve-clock.ts';

const LINK = anyOf(
  'at on on_a of by in the around about before sometime for from due next 的 在 于 大约 大概 约 那天 当天 那一天 这天 也就是 即',
);
const LINKS = pattern`^\.?,? ?(?:[-@(|] ?|: )?(?:${LINK} ?){0,3}$`;
const RANGE = /^ ?(?:[-~到至]|to|till|until|through|thru) ?$/;
const AND = /^,? ?(?:(?:and|or)(?: at)?|&|[和及与或,]|或者|还是) ?$/;
const LONGEST_GAP = 24;

/** Facts that only qualify another: a year needs a date, and a zone a time. */
function qualifies(facts: Facts, other: Facts): boolean {
  if (facts.zone && !facts.clock) return other.clock !== undefined || other.part !== undefined || namesDay(other);
  const isYear = facts.year !== undefined || facts.yearsAhead !== undefined;
  return !isYear || namesDay(facts) || other.dates !== undefined || other.yearly !== undefined;
}

/** An offset that has not yet met the day or time that it counts from. */
function lacksAnchor({ facts, weak }: Phrase): boolean {
  return weak && facts.anchored === true;
}

/** English puts that right after it, and Chinese before. In "at 3, an hour before" the 3 is no anchor. */
function misplacesAnchor(first: Phrase, second: Phrase, gap: string): boolean {
  if (lacksAnchor(second) && !HAS_HAN.test(second.text)) return true;
  return lacksAnchor(first) && (HAS_HAN.test(first.text) || !/^ (?:the |next |this )?$/.test(gap));
}

function joinedFacts(first: Phrase, second: Phrase, gap: string): Facts | null {
  const [a, b] = [first.facts, second.facts];
  if (misplacesAnchor(first, second, gap)) return null;
  if (LINKS.test(gap) && qualifies(a, b) && qualifies(b, a)) {
    const pooled = pool(a, b);
    if (pooled) return pooled;
  }
  if (a.clock && b.clock && !namesDay(b) && AND.test(gap)) {
    const later = b.part ? settledIn(b.part, b.clock) : b.clock;
    return { zone: b.zone, ...a, laterClocks: [...(a.laterClocks ?? []), later].slice(0, 24) };
  }
  // Of a range, the start is when to be there.
  const isRange = RANGE.test(gap) && !a.repeat && ((a.clock && (b.clock || b.part)) || (namesDay(a) && namesDay(b)));
  return isRange ? { ...(b.clock && !namesDay(b) ? { zone: b.zone } : {}), ...a } : null;
}

/** Two weak findings hold each other up when they give a day and a time ("sat morning") or a day and its month. */
function holdsItself({ weekday, repeat, part, clock, dates, month, monthsAhead }: Facts): boolean {
  const hasMonth = month !== undefined || monthsAhead !== undefined;
  return Boolean(((weekday || repeat || dates) && (part || clock)) || (dates && (hasMonth || weekday)));
}

function join(context: ParsingContext, first: Phrase, second: Phrase): Phrase | null {
  const gap = context.text.slice(spanOfResult(first).end, second.index);
  const facts = gap.length <= LONGEST_GAP && joinedFacts(first, second, gap);
  if (!facts) return null;
  const closesBracket = gap.includes('(') && context.text[spanOfResult(second).end] === ')';
  const text = context.text.slice(first.index, spanOfResult(second).end + (closesBracket ? 1 : 0));
  const weak = first.weak && second.weak && !holdsItself(facts);
  return new Phrase(context, first.index, text, { ...facts, weak });
}

function joinAll(context: ParsingContext, results: ParsingResult[], mayJoin: (second: Phrase) => boolean): Phrase[] {
  const joined: Phrase[] = [];
  for (const result of results) {
    if (!(result instanceof Phrase)) continue;
    const previous = joined.at(-1);
    const both = previous && mayJoin(result) && join(context, previous, result);
    if (both) joined[joined.length - 1] = both;
    else joined.push(result);
  }
  return joined;
}

/** Makes one phrase of neighbours such as "next week", "on Friday" and "at 3". */
export const joinNeighbours: Refiner = {
  refine(context, results) {
    // 下午两点到下午四点: each end of a range has to be whole before the range is seen.
    const followsRangeWord = ({ index }: Phrase): boolean =>
      /(?:[~到至]|\b(?:to|till|until|through|thru) )$/.test(context.text.slice(Math.max(0, index - 9), index));
    return joinAll(
      context,
      joinAll(context, results, (second) => !followsRangeWord(second)),
      () => true,
    );
  },
};

export const dropWeak: Refiner = {
  refine: (_context, results) => results.filter((result) => result instanceof Phrase && !result.weak),
};
