import { EMOJI, PERSON } from '../text/fold.ts';
import { anyOf, HAN, part, pattern } from '../text/pattern.ts';
import { MONTH, WEEKDAY } from './en/words.ts';
import type { Surroundings } from './phrase.ts';

// A number or a short word is a time only where the words around it say so.

const NEXT_WORD = anyOf(`
  to with for about in on at and or but so then if when because re by from until till starting please pls sharp ok okay
  is was will would works i we you he she they the a an my our that this next every each daily today tonight tomorrow
  tmr tmrw noon morning afternoon evening night high low medium urgent urgently important priority asap p[0-4] remind
  regarding via near instead thanks latest before after yesterday last later earlier as while where which unless since
  there here too again only sometime somewhere onwards should could can might must has had it it's that's i'm i'll
  we'll let's his her their your through during without against eod tonite
`);

const MEASURE_WORD = '[个件人位名次份条张本台项页章篇家套批款种元块万岁倍杯楼层]';

const CLAUSE_END = part`$| ?[,;!?)\]]| ?[.:](?!\d)| - | [#!@(${PERSON}${EMOJI}]`;
const ENDS_CLAUSE = pattern`^${CLAUSE_END}`;
const LEAVES_NUMBER_ALONE = pattern`
  ^(?:(?!,\d{3})${CLAUSE_END}|(?!${MEASURE_WORD})${HAN}| (?:${NEXT_WORD}|${WEEKDAY}|${MONTH})\b| \d{1,2}
  (?::\d\d| ?[ap]m\b))`;

const DAY_PREPOSITION = pattern`
  (?:\b(?:on|by|due|before|until|till|til|for|from|starting|deadline|deadline is|no later than):? |[在于到至]|截止:?)$`;

const COUNTED_THING = anyOf(`
  chapter page pages section step part item issue pr mr ticket bug room floor level version v build sprint round episode
  season number no lesson unit question table figure line gate task phase score scored rated rating ratio grade size
  python node ios q release apartment apt suite verse psalm flight route rule article clause
`);
const AFTER_COUNTED_THING = pattern`\b(?:${COUNTED_THING}\.?|
  (?:ratio|score|odds|version|scale) (?:is|was|are|were|of)) $|(?:比分|比例|比率|版本号?)[是为:]?$`;

export function endsClause({ after }: Surroundings): boolean {
  return ENDS_CLAUSE.test(after);
}

export function startsClause({ before }: Surroundings): boolean {
  return /(?:^|[,;:.!?(] ?)$/.test(before);
}

export function isAlone({ before, after }: Surroundings): boolean {
  return before === '' && /^[.!?]?$/.test(after);
}

/** Nothing follows that the number could be counting, as "options" does in "look at 3 options". */
export function countsNothing({ after }: Surroundings): boolean {
  return LEAVES_NUMBER_ALONE.test(after);
}

/** The number names something, as in "chapter 3". */
export function isLabel({ before }: Surroundings): boolean {
  return AFTER_COUNTED_THING.test(before);
}

const PAST_VERB = anyOf('was were had did went left came got saw met took made sent flew began paid spoke told wrote');
const NARRATED = pattern`\b(?:${PAST_VERB}|[a-z]{2,}[a-df-z]ed)\b`;

/** The sentence tells of the past. */
export function isNarrated({ before }: Surroundings): boolean {
  return NARRATED.test(before);
}

export function followsDayPreposition({ before }: Surroundings): boolean {
  return DAY_PREPOSITION.test(before);
}
