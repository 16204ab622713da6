import { Chrono, casual, type Parser, ParsingComponents, ParsingResult, type Refiner } from 'chrono-node/en';
import { countsNothing, isLabel, isNarrated } from './cues.ts';
import type { Facts } from './facts.ts';
import { fullYear } from './numeric.ts';
import { isInsideWord, Phrase, type Surroundings, surroundings } from './phrase.ts';
import { fixedZone } from './zones.ts';

/** Chrono exports its parsers only inside its ready-made configurations, so each is picked by what it reads. */
function parserOf(example: string): Parser {
  const parser = casual.parsers.find(
    (candidate) => new Chrono({ parsers: [candidate], refiners: [] }).parse(example)[0]?.text === example,
  );
  if (!parser) throw new Error(`This version of chrono-node has no parser for "${example}".`);
  return parser;
}

/** Only what the text stated: chrono fills in the rest from the machine's clock. */
function statedFacts(components: ParsingComponents): Facts {
  const stated = (name: Parameters<ParsingComponents['get']>[0]): number | undefined =>
    (components.isCertain(name) ? components.get(name) : null) ?? undefined;
  const [hour, offset] = [stated('hour'), stated('timezoneOffset')];
  return {
    dates: [{ year: stated('year'), month: stated('month'), day: stated('day') ?? 1 }],
    clock:
      hour === undefined ? undefined : { hour, minute: stated('minute') ?? 0, second: stated('second'), settled: true },
    zone: offset === undefined ? undefined : fixedZone(offset),
  };
}

/** Gives the words to keep and their facts, or null to refuse the match. */
type Review = (words: string, facts: Facts, around: Surroundings) => [words: string, facts: Facts] | null;

function reviewed(parser: Parser, review: Review): Parser {
  return {
    pattern: (context) => parser.pattern(context),
    extract(context, match) {
      const found = parser.extract(context, match);
      const components = found instanceof ParsingResult ? found.start : found;
      if (!(components instanceof ParsingComponents)) return null;
      const start = match.index ?? 0;
      const words = match[0].trimEnd();
      const around = surroundings(context.text, { start, end: start + words.length });
      const kept = isInsideWord(words, around) ? null : review(words, statedFacts(components), around);
      return kept && new Phrase(context, start, ...kept);
    },
  };
}

const isoTime: Review = (words, facts) => (facts.clock ? [words, facts] : null);

const MODAL_MAY = /^ (?:be|have|not|need|take|also|still|well|want|get|come|help|cause|or)\b/;

const monthName: Review = (words, facts, around) => {
  const [date] = facts.dates ?? [];
  if (!date || (words.endsWith('may') && MODAL_MAY.test(around.after))) return null;
  if (/^\d+ may$/.test(words) && /\bat $/.test(around.before)) return null;
  if (/^\d+ /.test(words) && (isLabel(around) || /\bat $/.test(around.before)) && /^ \d|\d$/.test(around.after + words))
    return null;
  if (/^(?:may|march) /.test(words) && /\b(?:i|we|you|they|he|she|will) $/.test(around.before)) return null;
  // "March first thing" and "may second that" hold no day.
  if (/^(?:may|march|mar) (?:first|second)$/.test(words) && !countsNothing(around)) return null;
  const [tail = '', joint = '', digits = ''] = /([-/]|,? ?)(\d+)(?: ?[a-z]+)?$/.exec(words) ?? [];
  if (date.year === undefined) return [words.replace(/\.$/, ''), facts];
  // Chrono takes any number after a date for its year, as in "Dec 5 10 people".
  const isYear =
    digits.length === 4
      ? /^(?:19|20|21)/.test(digits) ||
        (/^1/.test(digits) && (joint.startsWith(',') || isNarrated(around)) && countsNothing(around))
      : !joint.endsWith(' ') || (Number(digits) > 15 && countsNothing(around));
  const year = isYear ? fullYear(digits) : undefined;
  return [isYear ? words : words.slice(0, -tail.length), { dates: [{ ...date, year }] }];
};

export const stockParsers: Parser[] = [
  reviewed(parserOf('2000-06-15T12:00:00Z'), isoTime),
  reviewed(parserOf('june 15th'), monthName),
  reviewed(parserOf('15th of june'), monthName),
];

/** Of two results that overlap, the longer is kept, or the first if they are as long. */
export const keepLongest: Refiner = {
  refine(_context, results) {
    const kept: ParsingResult[] = [];
    for (const result of results) {
      const last = kept.at(-1);
      if (!last || result.index >= last.index + last.text.length) kept.push(result);
      else if (result.text.length > last.text.length) kept[kept.length - 1] = result;
    }
    return kept;
  },
};
