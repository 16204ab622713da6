import type { ReadProblem } from '../contract/experiment.ts';
import { metricKey, natureOf } from '../contract/metrics.ts';
import { type RunData, Unreadable } from '../run.ts';
import { columnOf } from './columns.ts';
import { frameRecords } from './data-frame.ts';
import {
  eachObjectIn,
  flatten,
  hasObjects,
  isCurve,
  isList,
  isObject,
  type Json,
  type JsonObject,
  parseKeepingDigits,
  textOf,
} from './json-values.ts';
import { parseLongJson } from './long-json.ts';
import { savedMlflowRuns } from './mlflow-run.ts';
import { type Row, Rows } from './rows.ts';
import { eachLine } from './text.ts';

/** Lines that come with JSON copied from a page. */
const NOT_DATA = /^(?:```|\/\/).*/gm;
const GROUP = /^(?:metrics|summary|results?|final|params|config|hparams|hyperparameters|args|train|val\w*|eval|test)$/;

type Curve = [name: string, values: Iterable<Json>];

/** It survives the way from a thread, which an error's code would not. */
export type JsonRuns = { runs: RunData[]; badValue: string | null } | Pick<ReadProblem, 'code' | 'detail'>;

export function runsInJson(bytes: Buffer): JsonRuns {
  const rows = new Rows();
  try {
    return { runs: readDocument(parseLongJson(blankOtherLines(bytes)), rows), badValue: rows.badValue };
  } catch (error) {
    if (error instanceof Unreadable) return { code: error.code, detail: error.message };
    throw error;
  }
}

/** Writes spaces over the lines that `NOT_DATA` matches. */
function blankOtherLines(bytes: Buffer): Buffer {
  for (const mark of ['```', '//']) {
    for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + mark.length)) {
      if (at > 0 && bytes[at - 1] !== 10 && bytes[at - 1] !== 13) continue;
      for (; at < bytes.length && bytes[at] !== 10 && bytes[at] !== 13; at++) bytes[at] = 32;
      at -= mark.length;
    }
  }
  return bytes;
}

function readDocument(parsed: Json, rows: Rows): RunData[] {
  const document = frameRecords(parsed) ?? parsed;
  const saved = savedMlflowRuns(document);
  if (saved.length > 0) return saved;
  if (isObject(document) && isList(document.log_history)) readTrainerState(document, rows);
  else if (isObject(document)) readObject(document, null, rows);
  else if (!readExportedCurve(document, rows)) readList(document, null, rows);
  return rows.build('json');
}

export async function readJsonLines(chunks: AsyncIterable<string>, rows: Rows): Promise<RunData[]> {
  let line = 0;
  let broken: string | null = null;
  await eachLine(chunks, (text) => {
    line++;
    if (text.replace(NOT_DATA, '').trim() === '') return;
    // A line that is cut short is told of only when another follows: the last may still be being written.
    rows.badValue ??= broken;
    try {
      const record = parseKeepingDigits(text.trimEnd().replace(/,$/, ''));
      if (isObject(record)) rows.add(flatten(record), line);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      broken ??= `${line}: ${text.slice(0, 40)}`;
      if (/\},?$/.test(text.trimEnd())) rows.badValue ??= broken;
    }
  });
  return rows.build('json');
}

/** TensorBoard exports a curve as a list of [time, step, value]. */
function readExportedCurve(document: Json, rows: Rows): boolean {
  let line = 0;
  for (const point of isList(document) ? document : []) {
    if (!Array.isArray(point) || point.length !== 3 || !(Number(point[0]) > 1e9)) break;
    rows.add(
      ['Wall time', 'Step', 'Value'].map((heading, at) => [heading, textOf(point[at])]),
      ++line,
    );
  }
  return line > 0;
}

/** Hugging Face's `trainer_state.json`. */
function readTrainerState(state: JsonObject, rows: Rows): void {
  const run = rows.run(null);
  const control = isObject(state.stateful_callbacks) ? JSON.stringify(state.stateful_callbacks) : '';
  const reached = Number(state.global_step) >= Number(state.max_steps) || /"should_training_stop":true/.test(control);
  run.state = reached ? 'finished' : Number(state.max_steps) > 0 ? 'unfinished' : 'unknown';
  let line = 0;
  for (const entry of eachObjectIn(state.log_history)) {
    line += 1;
    if (entry.train_runtime === undefined) rows.add(flatten(entry), line);
    else {
      // The closing entry's `train_loss` is the mean over the whole run, and no point of the curve.
      const { step: _step, epoch: _epoch, train_loss: mean, train_runtime: runtime, ...totals } = entry;
      rows.add(flatten(totals), line, { results: true });
      if (mean) run.series('train_loss').final = textOf(mean);
      run.durationSeconds = textOf(runtime);
      run.state = 'finished';
    }
  }
  for (const name of ['max_steps', 'num_train_epochs', 'train_batch_size', 'total_flos', 'best_model_checkpoint']) {
    if (textOf(state[name])) run.param(name, textOf(state[name]));
  }
}

/** Records are rows, unless each is a run with a history of its own. */
function readList(records: Json | undefined, owner: string | null, rows: Rows): void {
  let line = 0;
  for (const record of eachObjectIn(records)) {
    line += 1;
    const hasHistory = Object.entries(record).some(([key, value]) => hasObjects(value) || isMetricCurve(key, value));
    if (hasHistory) readObject(record, nameIn(record) ?? owner ?? `#${line}`, rows);
    else rows.add(flatten(record), line, { owner });
  }
}

function nameIn(object: JsonObject): string | null {
  const named = Object.entries(object).find(([key, value]) => textOf(value) && columnOf(key).role === 'run');
  return named ? textOf(named[1]) : null;
}

function isMetricCurve(key: string, value: Json | undefined): boolean {
  return isCurve(value) && isMetric(key);
}

function isMetric(key: string): boolean {
  return natureOf(metricKey(key)).direction !== null;
}

/** One run's results and histories, or runs by their names. */
function readObject(object: JsonObject, owner: string | null, rows: Rows): void {
  const entries = Object.entries(object);
  const isRunName = (key: string): boolean => !GROUP.test(key) && key !== 'history' && columnOf(key).holds === 'either';
  if (
    owner === null &&
    entries.every(([key, value]) => isRunName(key) && typeof value === 'object' && !isCurve(value))
  ) {
    for (const [name, value] of entries) {
      if (isObject(value)) readObject(value, name, rows);
      else readList(value, /^(?:runs|experiments|data|logs?|records|rows|epochs)$/.test(name) ? null : name, rows);
    }
    return;
  }
  const curves = entries.filter(([, value]) => isCurve(value)) as Curve[];
  if (curves.some(([key]) => isMetric(key))) readCurves(curves, owner, rows);
  const own: JsonObject = {};
  for (const [key, value] of entries) {
    const holdsMore = isObject(value) && Object.entries(value).some(([name, inner]) => isMetricCurve(name, inner));
    if (holdsMore || (key === 'runs' && isObject(value))) readObject(value as JsonObject, owner, rows);
    else if (hasObjects(value)) readList(value, owner, rows);
    else if (!/^(?:step|epoch)$/.test(columnOf(key).role ?? '')) {
      const isResults = /^(?:results?|final|final_metrics)$/.test(key) && isObject(value);
      own[isResults ? 'metrics' : columnOf(key).role === 'run' ? 'params.run_name' : key] = value;
    }
  }
  rows.add(flatten(own), 1, { owner, results: true });
}

/** Lists side by side, as Keras keeps its history. */
function readCurves(curves: Curve[], owner: string | null, rows: Rows): void {
  const isPlaced = curves.some(([key]) => /^(?:step|epoch)$/.test(columnOf(key).role ?? ''));
  const columns = curves.map(([, values]) => values[Symbol.iterator]());
  for (let line = 1; ; line++) {
    const cells = columns.map((column) => column.next());
    if (cells.every(({ done }) => done)) return;
    const row: Row = curves.map(([key], at) => [key, textOf(cells[at]?.value)]);
    rows.add(isPlaced ? row : [['epoch', String(line)], ...row], line, { owner });
  }
}
