import type { Confirmation, DraftVersion, Metric } from '../../../../servers/drafts/contract/draft.ts';
import { type Line, numbersIn } from '../../../lib/markdown/text.ts';
import { type Claim, claimsOf } from './claims.ts';
import { goesWrongWay } from './directions.ts';
import { type Figure, figuresIn, isWhole, plainLine } from './figures.ts';
import { Names } from './names.ts';
import { type Findings, MAX_PROBLEMS } from './problem.ts';
import { isDerivedFrom, isValueOf } from './snapshot.ts';
import { swappedIn } from './swaps.ts';

const BASELINE = /baseline|\b(?:vs|than|against|from)\b|基线|比/i;
/** What follows is a setting or an aim, whichever metric the sentence is about. */
const SETTING =
  /(?:\b(?:lr|learning rate|dropout|decay|tolerance|threshold|target|goal|step|epoch|seed|version)|学习率|容差|阈值|目标)(?: (?:of|is|to|at)|为|是)?[\s:=±]*$/i;
/** With fewer digits, a figure would match some value of a large snapshot by chance. */
const TELLING_DIGITS = 3;

interface Grounds {
  metrics: Metric[];
  names: Names;
  /** Numbers in the texts that were read. */
  read: Set<string>;
  typed: Set<string>;
}

/**
 * A figure beside a metric's name must be that metric's. Any other decimal, percentage or large number must come from
 * the snapshot, from a text that was read, or from a person: so a model can bring none of its own.
 */
export function* checkFigures(lines: Line[], version: DraftVersion, confirmed: Confirmation[]): Findings {
  const { metrics, quoted, sources } = version.evidence;
  const texts = [...quoted, ...sources.map(({ title }) => title)];
  const names = new Names(metrics);
  const grounds: Grounds = {
    metrics,
    names,
    read: new Set(texts.flatMap(numbersIn)),
    typed: new Set(version.typedNumbers),
  };
  const quotations = new Set(
    texts.flatMap((text) => text.split('\n').map(bare)).filter((text) => /\d/.test(text) && /\p{L}/u.test(text)),
  );

  let count = 0;
  for (const [line, claims] of claimsOf(lines)) {
    yield null;
    if (!claims) continue;
    const whole = bare(line.text);
    if (quotations.has(whole)) continue;
    const text = line.text.trim();
    const ofLine = names.metricsIn(whole) ?? [];
    const settled = new Set(confirmed.filter((given) => given.line === text).map(({ figure }) => figure));
    for (const claim of claims) {
      yield null;
      for (const found of unsupported(claim, ofLine, settled, grounds)) {
        yield null;
        if (!found) continue;
        const figure = found.written;
        settled.add(figure);
        const quotes = [...quotations].filter((quote) => whole.includes(quote));
        if (quotes.flatMap(figuresIn).some(({ written }) => written === figure)) continue;
        yield { kind: 'figure', line: line.number, text, figure };
        if (++count === MAX_PROBLEMS) return;
      }
    }
  }
}

/** One at a time, passing over those that have been `settled` meanwhile. Null for each that passes. */
function* unsupported(
  { text, headers }: Claim,
  ofLine: Metric[],
  settled: Set<string>,
  { metrics, names, read, typed }: Grounds,
): Generator<Figure | null> {
  const figures = figuresIn(text);
  if (figures.length === 0) return;
  const about = `${headers ?? ''} | ${text}`;
  const ofClaim = names.metricsIn(about);
  const runs = names.runsIn(about);
  const onlyRun = runs.length === 1 && figures.length === 1 && !BASELINE.test(about) ? runs[0] : null;
  const fillsCell = headers !== null && text.trim() === figures[0]?.written && !SETTING.test(headers);

  const fails = (figure: Figure): boolean => {
    const [before, after] = [text.slice(0, figure.start), text.slice(figure.end)];
    const isSetting = SETTING.test(before.slice(-30));
    const measures = !isSetting && (!isWhole(figure) || fillsCell);
    const named = isSetting ? null : measures ? ofClaim : names.metricsBeside(before, after);
    if (named) {
      const own = onlyRun ? named.filter(({ run }) => !run || run === onlyRun) : named;
      if (isValueOf(figure, own)) return false;
      return !isDerivedFrom(figure, named) || (headers === null && goesWrongWay(text, figure, named, names.byRun));
    }
    // A decimal said of a run is a result, even where its metric goes unnamed.
    const isResult = measures && runs.length > 0 && figure.step < 1;
    if (isSmallOrYear(figure) || read.has(figure.digits) || (typed.has(figure.digits) && !isResult)) return false;
    const telling = figure.digits.replace('.', '').replace(/^0+/, '').length >= TELLING_DIGITS;
    const likely = telling || isResult ? metrics : ofLine;
    if (isValueOf(figure, likely)) return false;
    return !isDerivedFrom(figure, likely) || (headers === null && goesWrongWay(text, figure, likely, names.byRun));
  };
  const results = figures.filter((figure) => !isWhole(figure));
  const swapped = [names.byRun, names.byMetric].flatMap((owners) => swappedIn(text, results, owners));
  for (const figure of figures) {
    yield !settled.has(figure.written) && (swapped.includes(figure) || fails(figure)) ? figure : null;
  }
}

function bare(text: string): string {
  return plainLine(text)
    .trim()
    .replace(/^[-+] /, '')
    .replace(/[\s\\]+/g, ' ')
    .trim();
}

function isSmallOrYear(figure: Figure): boolean {
  return isWhole(figure) && (figure.value < 100 || /^20\d\d$/.test(figure.written));
}
