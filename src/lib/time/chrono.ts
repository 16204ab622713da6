import { Chrono, type Parser } from 'chrono-node/en';
import type { Span } from '../text/fold.ts';
import { HAS_HAN } from '../text/pattern.ts';
import { englishClock } from './en/clock.ts';
import { englishDayParts } from './en/day-parts.ts';
import { englishDays } from './en/days.ts';
import { englishOffsets } from './en/offsets.ts';
import { englishPeriods } from './en/periods.ts';
import { englishRelatives } from './en/relative.ts';
import { englishRepeats } from './en/repeats.ts';
import type { Facts } from './facts.ts';
import { holidays } from './holidays.ts';
import { dropWeak, joinNeighbours } from './join.ts';
import { numericDates } from './numeric.ts';
import { Phrase } from './phrase.ts';
import { keepLongest, stockParsers } from './stock.ts';
import { chineseClock } from './zh/clock.ts';
import { chineseDays } from './zh/days.ts';
import { chineseOffsets } from './zh/offsets.ts';
import { chineseRelatives } from './zh/relative.ts';
import { chineseRepeats } from './zh/repeats.ts';
import { zones } from './zones.ts';

// Of two matches of the same words, the earlier parser's is kept.
const english: Parser[] = [
  ...englishRepeats,
  ...holidays,
  ...numericDates,
  ...stockParsers,
  ...englishPeriods,
  ...englishDays,
  ...englishRelatives,
  ...englishOffsets,
  ...englishClock,
  ...englishDayParts,
  ...zones,
];
const chinese: Parser[] = [...chineseRepeats, ...chineseDays, ...chineseClock, ...chineseRelatives, ...chineseOffsets];
const refiners = [keepLongest, joinNeighbours, dropWeak];

const englishChrono = new Chrono({ parsers: english, refiners });
const mixedChrono = new Chrono({ parsers: [...chinese, ...english], refiners });

/** Facts hold nothing of the present, so any fixed moment serves as chrono's reference. */
const REFERENCE = new Date('2000-06-15T12:00:00Z');

export interface TimePhrase extends Span {
  facts: Facts;
}

function phrasesIn(text: string, from: number): TimePhrase[] {
  const results = (HAS_HAN.test(text) ? mixedChrono : englishChrono).parse(text, REFERENCE);
  return results
    .filter((result) => result instanceof Phrase)
    .map(({ index, text: words, facts }) => ({ start: from + index, end: from + index + words.length, facts }));
}

/** A line this long is prose. Its due time is near one of its ends, and the dates in between are its content. */
const END_LENGTH = 1000;
/** A phrase this close to a cut may be half of one. */
const MARGIN = 100;

function searched(text: string): TimePhrase[] {
  if (text.length <= 2 * END_LENGTH) return phrasesIn(text, 0);
  const tail = text.length - END_LENGTH;
  return [
    ...phrasesIn(text.slice(0, END_LENGTH), 0).filter(({ end }) => end < END_LENGTH - MARGIN),
    ...phrasesIn(text.slice(tail), tail).filter(({ start }) => start > tail + MARGIN),
  ];
}

/** One reading of a line asks for its phrases several times in a row. */
let latest = { text: '', phrases: [] as readonly TimePhrase[] };

/** The phrases about time in a folded text, in order. Callers share them, so none may change one. */
export function findPhrases(text: string): readonly TimePhrase[] {
  if (text !== latest.text) latest = { text, phrases: searched(text) };
  return latest.phrases;
}
