import { metricKey, type Nature, natureOf } from '../contract/metrics.ts';
import { figureOf } from '../figures.ts';
import { catBoostLine, catBoostMeasure, inUsualWords, llmCLine, unitsFirst } from './log-dialects.ts';

const STAMP = /^\W{0,2}(?:[A-Z]+\W{1,3})?(\d{4}[-/]\d\d[-/]\d\d[ T_]\d\d:\d\d):(\d\d(?:[.,]\d+)?)/;
const EPOCH = /(?<![\w-])epoch(?:\(\w+\))?['"]?[\s:=#[]{0,8}(\d+(?:\.\d+)?)(?:\s?\/\s?(\d+))?|第\s?(\d+)\s?轮/i;
const STEP =
  /(?<![a-z/-]|[^l]_)(?:step|iter|iteration)(?:\(train\))?['"]?[\s:=#[]{0,12}(\d+(?:,\d{3}(?!\.))*)(?:\s?\/\s{0,8}(\d+(?:,\d{3}(?!\.))*))?/i;
/** XGBoost and LightGBM start each line with its round. */
const ROUND = /^\[(\d+)\]\s+[\w-]+(?:'s \S+)?:/;
const SPLIT = /(?<![\w/.])(train(?:ing)?|val(?:id(?:ation)?)?|eval|test|dev|best)(?:_\d(?='s))?(?![\w/.])/gi;
const NAME = String.raw`(?<![\w@/.\p{sc=Han}-])([a-z\p{sc=Han}][\w@/.\p{sc=Han}-]{0,60})`;
const JOINT = String.raw`['"]?(\s{0,3}[:=：]\s{0,12}|\s{1,12})['"]?(?:tensor\()?(\d+\/\d+ (?:\(|= ))?`;
const GROUPED = String.raw`[1-9]\d{0,2}(?:(?:,\d\d){0,3},\d{3}|[_'’ \u00a0\u202f]\d{3}){1,6}`;
/** Lightning pads a value that has no point, and so writes `nan.0`. */
const pairs = (digits: string): RegExp =>
  new RegExp(
    String.raw`${NAME}${JOINT}([-+]?(?:(?:${digits})(?:e[-+]?\d+)?%?|nan|inf(?:inity)?))(?:(?<=[nf])\.0+)?(ms|s|k|m)?(?![\w/:]|\.\d)`,
    'giu',
  );
const PAIR = pairs(String.raw`(?:${GROUPED}|\d+)(?:\.\d+)?|\.\d+`);
const PAIR_WITH_DECIMAL_COMMA = pairs(String.raw`(?:[1-9]\d{0,2}(?:[. \u00a0\u202f]\d{3}){1,6}|\d+)(?:,\d+)?|\d+\.\d+`);
/** The batch within an epoch, as in "Epoch: [3][40/5005]" and "Test: [40/196]". */
const BATCH = /(?<!epoch\W{0,2})\[\s{0,8}(\d+)\s?\/\s{0,8}(\d+)|Averaged stats/i;
/** On such a line, a batch's value is followed by the average so far. */
const AVERAGE = /\s{0,3}\(\s{0,8}([-+]?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?%?|nan|inf))\)/iy;
const COUNTED = /\s(?:epochs|steps|iterations|times|batches|samples|examples|bits?)\b(?!\W{0,3}\d)/iy;
/** With a whole number, these are more often a status code or a number of bits. */
const DOUBTFUL = /^(?:err(?:or)?|precision)$/i;
const SCALES: Record<string, number> = { k: 1e3, K: 1e3, M: 1e6 };
const SAMPLE_LENGTH = 65_536;
const MAX_NAMES = 5000;

const ROLES = [
  ['counter', /^(?:epoch|(?:global_)?step|iter|iteration|batch)$/i],
  ['best', /^best/i],
  ['time', /^(?:time|dt|step_avg)$/i],
] as const;

type NameKind = Nature & { wasMetric: boolean; hasSplit: boolean; role: (typeof ROLES)[number][0] | undefined };

export interface Count {
  at: number;
  of: number | null;
}

export interface LogLine {
  second: number | null;
  epoch: Count | null;
  step: Count | null;
  metrics: { name: string; value: string }[];
  /** Other named numbers. */
  others: { name: string; value: string }[];
}

/** Reads the numbers in lines of a training log. */
export class LineReader {
  readonly #natures = new Map<string, NameKind>();
  /** Many lines share one, and working it out is a sixth of the reading. */
  #minute = { text: '', second: 0 };

  readonly #hasDecimalCommas: boolean;
  readonly #catBoostMeasure: string | null;
  #hasCounted = false;
  /** The split of the latest line of running averages, which a line that starts with a star sums up. */
  #averagedSplit: string | undefined;

  /** The start of the log shows whether 1,234 is a thousand or a fraction. */
  constructor(head: string) {
    const times = (pattern: RegExp): number => head.slice(0, SAMPLE_LENGTH).match(pattern)?.length ?? 0;
    const commas = times(/[a-z][:= ] {0,3}-?(?:0,\d+|\d+,(?:\d\d?|\d{4,}))(?![,.]?\d)/gi);
    this.#hasDecimalCommas = commas > times(/[a-z][:= ] {0,3}-?\d+\.\d+(?![,.]?\d)/gi);
    this.#catBoostMeasure = catBoostMeasure(head.slice(0, SAMPLE_LENGTH));
  }

  read(given: string): LogLine {
    const terse = given.startsWith('s:')
      ? llmCLine(given)
      : this.#catBoostMeasure && catBoostLine(given, this.#catBoostMeasure);
    if (terse)
      return {
        second: null,
        epoch: null,
        step: { at: terse.at, of: null },
        metrics: terse.metrics,
        others: terse.others,
      };
    const text = unitsFirst(inUsualWords(given));
    const line: LogLine = {
      second: this.#secondOf(text),
      epoch: count(EPOCH, text),
      step: count(STEP, text) ?? (text.startsWith('[') ? count(ROUND, text) : null),
      metrics: [],
      others: [],
    };
    const splits = matches(SPLIT, text);
    const isPlaced = line.epoch !== null || line.step !== null;
    this.#hasCounted ||= isPlaced;
    const batch = text.includes('(') ? BATCH.exec(text) : null;
    const summedSplit = this.#averagedSplit && /(?:^|\s)\* /.test(text) ? this.#averagedSplit : undefined;
    for (const found of matches(this.#hasDecimalCommas ? PAIR_WITH_DECIMAL_COMMA : PAIR, text)) {
      const name = found[1] ?? '';
      const nature = this.#natureOf(name);
      const { kind, hasSplit, role } = nature;
      if (role === 'counter' || role === 'best') continue;
      const { 2: joint = '', 3: fraction, 4: shown = '', 5: unit, index } = found;
      const end = index + found[0].length;
      const average = batch && kind === 'quality' ? matchAt(AVERAGE, text, end)?.[1] : undefined;
      const digits = average ?? shown;
      // After a score, a space is more likely to lead to the next number than to its thousands.
      const value = this.#figureOf(
        kind === 'quality' && digits.includes(' ') ? digits.replace(/ .*/, '') : digits,
        unit,
      );
      if (value === null) continue;
      const said = splits.length > 0 ? splits.findLast((one) => one.index < index)?.[1]?.toLowerCase() : undefined;
      const split = said ?? (average ? 'train' : summedSplit);
      // "Best so far" repeats an earlier value.
      if (split === 'best') continue;
      if (average) this.#averagedSplit = split;
      // The first few batches of an evaluation say little about the whole.
      if (average && !split?.startsWith('train') && Number(batch?.[1]) * 2 < Number(batch?.[2]) - 1) continue;
      const isProse = joint.trim() === '';
      if (kind === 'quality') {
        if (!value.includes('.') && /^\d+$/.test(value)) {
          if (isProse && matchAt(COUNTED, text, end)) continue;
          const isAmongValues = isPlaced || line.metrics.length > 0;
          const isMetric = DOUBTFUL.test(name)
            ? (isPlaced && !isProse && !/^error$/i.test(name)) ||
              line.metrics.length > 0 ||
              (nature.wasMetric && isPlaced)
            : isAmongValues || nature.wasMetric || (this.#hasCounted && (!isProse || end === text.trimEnd().length));
          if (!isMetric) continue;
        }
        nature.wasMetric = true;
        const own = line.metrics.some((metric) => metric.name === withSplit(name, split, hasSplit))
          ? wordBefore(text, index) + name
          : name;
        line.metrics.push({ name: withSplit(own, split, hasSplit), value });
      } else if (kind === 'speed') {
        // Nor is a version a speed, as in "CUDA Runtime 12.1".
        if (!isProse || isPlaced || line.metrics.length > 0) line.metrics.push({ name, value });
      } else if (role === 'time' && /^m?s$/.test(unit ?? '')) {
        if (value !== 'NaN') line.metrics.push({ name: `step_time_${unit}`, value });
      } else if (fraction?.endsWith('= ')) line.metrics.push({ name, value });
      else if (!isProse) line.others.push({ name, value });
    }
    return line;
  }

  #figureOf(digits: string, unit: string | undefined): string | null {
    const isForeign = this.#hasDecimalCommas && /,|^-?[1-9]\d{0,2}\.\d{3}$/.test(digits);
    const plain = isForeign ? digits.replace(/[.\s]/g, '').replace(',', '.') : digits;
    const figure = figureOf(plain) ?? figureOf(plain.replace(/[,_'’\s]/g, ''));
    if (unit === undefined || /^m?s$/i.test(unit)) return figure;
    const scale = SCALES[unit];
    return figure && scale ? String(Number((Number(figure) * scale).toPrecision(12))) : null;
  }

  /** Only differences between these are used, so the log's zone does not matter. */
  #secondOf(text: string): number | null {
    const found = STAMP.exec(text);
    if (!found) return null;
    const [, minute = '', seconds = ''] = found;
    if (minute !== this.#minute.text) {
      const [year = 0, month = 1, ...rest] = minute.split(/\D/).map(Number);
      this.#minute = { text: minute, second: Date.UTC(year, month - 1, ...rest) / 1000 };
    }
    return this.#minute.second + Number(seconds[2] === ',' ? seconds.replace(',', '.') : seconds);
  }

  #natureOf(name: string): NameKind {
    const known = this.#natures.get(name);
    if (known) return known;
    const key = metricKey(name);
    const nature = {
      ...natureOf(key),
      wasMetric: false,
      hasSplit: /(?:^|_)(?:train|val|test)(?:_|$)/.test(key),
      role: ROLES.find(([, names]) => names.test(name))?.[0],
    };
    if (this.#natures.size < MAX_NAMES) this.#natures.set(name, nature);
    return nature;
  }
}

function withSplit(name: string, split: string | undefined, hasSplit: boolean): string {
  return split && !hasSplit ? `${split}_${name}` : name;
}

/** Tells apart two values of one name, as in "lm loss: 1.5 | sop loss: 0.7". */
function wordBefore(text: string, index: number): string {
  const [, word] = /(?:^|[\s|,])([a-z]\w*) $/i.exec(text.slice(Math.max(0, index - 40), index)) ?? [];
  return word ? `${word}_` : '';
}

/** `matchAll` copies its pattern on every call, which tells over a million lines. */
function matches(pattern: RegExp, text: string): RegExpExecArray[] {
  const all: RegExpExecArray[] = [];
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) all.push(found);
  return all;
}

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

function count(pattern: RegExp, text: string): Count | null {
  const found = pattern.exec(text);
  if (!found) return null;
  const digits = found[1] ?? found[3] ?? '';
  return {
    at: Number(digits.includes(',') ? digits.replaceAll(',', '') : digits),
    of: found[2] ? Number(found[2].includes(',') ? found[2].replaceAll(',', '') : found[2]) : null,
  };
}
