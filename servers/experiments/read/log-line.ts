import { metricKey, type Nature, natureOf } from '../contract/metrics.ts';
import { figureOf } from '../figures.ts';

const STAMP = /^\W{0,2}(?:[A-Z]+\W{1,3})?(\d{4}[-/]\d\d[-/]\d\d[ T_]\d\d:\d\d):(\d\d(?:[.,]\d+)?)/;
const EPOCH = /(?<![\w-])epoch(?:\(\w+\))?['"]?[\s:=#[]{0,4}(\d+(?:\.\d+)?)(?:\s?\/\s?(\d+))?|第\s?(\d+)\s?轮/i;
const STEP =
  /(?<![a-z/-]|[^l]_)(?:step|iter|iteration)['"]?[\s:=#[]{0,12}(\d+(?:,\d{3}(?!\.))*)(?:\s?\/\s{0,8}(\d+))?/i;
/** XGBoost and LightGBM start each line with its round. */
const ROUND = /^\[(\d+)\]\s+[\w-]+(?:'s \S+)?:/;
const SPLIT = /(?<![\w/.])(train(?:ing)?|val(?:id(?:ation)?)?|eval|test|dev|best)(?:_\d(?='s))?(?![\w/.])/gi;
/** Names of several words, which would be known by their last alone. */
const PHRASES = /learning rate|elapsed time per iteration \(ms\)/gi;
const PAIR =
  /(?<![\w@/.\p{sc=Han}-])([a-z\p{sc=Han}][\w@/.\p{sc=Han}-]{0,60})['"]?(\s{0,3}[:=：]\s{0,12}|\s{1,12})['"]?(?:tensor\()?(?:\d+\/\d+ \()?([-+]?(?:(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?%?|nan|inf(?:inity)?))(ms|s)?(?![\w/:]|\.\d)/giu;
const MAX_NAMES = 5000;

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
  readonly #natures = new Map<string, Nature & { hasSplit: boolean }>();
  /** Many lines share one, and working it out is a sixth of the reading. */
  #minute = { text: '', second: 0 };

  read(given: string): LogLine {
    const text = given.replace(PHRASES, (phrase) => (phrase.endsWith(')') ? 'step_time_ms' : 'lr'));
    const line: LogLine = {
      second: this.#secondOf(text),
      epoch: count(EPOCH, text),
      step: count(STEP, text) ?? count(ROUND, text),
      metrics: [],
      others: [],
    };
    const splits = matches(SPLIT, text);
    for (const { 1: name = '', 2: joint = '', 3: digits = '', 4: unit, index } of matches(PAIR, text)) {
      const value = figureOf(digits);
      if (value === null) continue;
      const { kind, hasSplit } = this.#natureOf(name);
      const split = splits.findLast((found) => found.index < index)?.[1]?.toLowerCase();
      // "Best so far" repeats an earlier value, and in prose, such as "error 404", a whole number is no metric.
      if (split === 'best' || /^best/i.test(name) || (joint.trim() === '' && /^\d+$/.test(value))) continue;
      // Nor is it one in "precision: 16", away from any step.
      if (kind === 'quality' && /^\d+$/.test(value) && (/^error$/i.test(name) || !(line.epoch || line.step))) continue;
      if (kind === 'quality') line.metrics.push({ name: split && !hasSplit ? `${split}_${name}` : name, value });
      else if (kind === 'speed') line.metrics.push({ name, value });
      else if (unit && /^(?:time|dt)$/i.test(name)) line.metrics.push({ name: `step_time_${unit}`, value });
      else if (joint.trim() !== '' && !/^(?:epoch|(?:global_)?step|iter|iteration|batch)$/i.test(name))
        line.others.push({ name, value });
    }
    return line;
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
    return this.#minute.second + Number(seconds.replace(',', '.'));
  }

  #natureOf(name: string): Nature & { hasSplit: boolean } {
    const known = this.#natures.get(name);
    if (known) return known;
    const key = metricKey(name);
    const nature = { ...natureOf(key), hasSplit: /(?:^|_)(?:train|val|test)(?:_|$)/.test(key) };
    if (this.#natures.size < MAX_NAMES) this.#natures.set(name, nature);
    return nature;
  }
}

/** `matchAll` copies its pattern on every call, which tells over a million lines. */
function matches(pattern: RegExp, text: string): RegExpExecArray[] {
  const all: RegExpExecArray[] = [];
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) all.push(found);
  return all;
}

function count(pattern: RegExp, text: string): Count | null {
  const found = pattern.exec(text);
  return (
    found && { at: Number((found[1] ?? found[3] ?? '').replaceAll(',', '')), of: found[2] ? Number(found[2]) : null }
  );
}
