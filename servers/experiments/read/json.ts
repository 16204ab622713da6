import { metricKey, natureOf } from '../../../src/domain/experiment-metrics.ts';
import { type RunData, Unreadable } from '../run.ts';
import { columnOf } from './columns.ts';
import { frameRecords } from './data-frame.ts';
import {
  flatten,
  isCurve,
  isObject,
  type Json,
  type JsonObject,
  objectsIn,
  parseKeepingDigits,
  textOf,
} from './json-values.ts';
import { savedMlflowRuns } from './mlflow-run.ts';
import type { Row, Rows } from './rows.ts';
import { eachLine } from './text.ts';

const MAX_JSON_MEGABYTES = 50;
/** Lines that come with JSON copied from a page. */
const NOT_DATA = /^(?:```|\/\/).*/gm;
const GROUP = /^(?:metrics|summary|results?|final|params|config|hparams|hyperparameters|args|train|val\w*|eval|test)$/;

export async function readJson(chunks: AsyncIterable<string>, rows: Rows): Promise<RunData[]> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > MAX_JSON_MEGABYTES * 1e6) throw new Unreadable('too_large', String(MAX_JSON_MEGABYTES));
  }
  const parsed = parseDocument(text);
  const document = frameRecords(parsed) ?? parsed;
  const saved = savedMlflowRuns(document);
  if (saved.length > 0) return saved;
  if (isObject(document) && Array.isArray(document.log_history)) readTrainerState(document, rows);
  else if (isObject(document)) readObject(document, null, rows);
  else readList(objectsIn(document), null, rows);
  return rows.build('json');
}

function parseDocument(text: string): Json {
  try {
    return parseKeepingDigits(text.replace(NOT_DATA, ''));
  } catch (error) {
    const line =
      /\(line (\d+)/.exec(String(error))?.[1] ?? (/end of JSON/.test(String(error)) ? text.split('\n').length : '');
    throw new Unreadable('bad_json', String(line));
  }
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
      if (text.trimEnd().endsWith('}')) rows.badValue ??= broken;
    }
  });
  return rows.build('json');
}

/** Hugging Face's `trainer_state.json`. */
function readTrainerState(state: JsonObject, rows: Rows): void {
  const run = rows.run(null);
  const control = isObject(state.stateful_callbacks) ? JSON.stringify(state.stateful_callbacks) : '';
  const reached = Number(state.global_step) >= Number(state.max_steps) || /"should_training_stop":true/.test(control);
  run.state = reached ? 'finished' : Number(state.max_steps) > 0 ? 'unfinished' : 'unknown';
  for (const [index, entry] of objectsIn(state.log_history).entries()) {
    if (entry.train_runtime === undefined) rows.add(flatten(entry), index + 1);
    else {
      // The closing entry's `train_loss` is the mean over the whole run, and no point of the curve.
      const { step: _step, epoch: _epoch, train_loss: mean, train_runtime: runtime, ...totals } = entry;
      rows.add(flatten(totals), index + 1, { results: true });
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
function readList(records: JsonObject[], owner: string | null, rows: Rows): void {
  for (const [index, record] of records.entries()) {
    const hasHistory = Object.entries(record).some(
      ([key, value]) => objectsIn(value).length > 0 || isMetricCurve(key, value),
    );
    if (hasHistory) readObject(record, nameIn(record) ?? owner ?? `#${index + 1}`, rows);
    else rows.add(flatten(record), index + 1, { owner });
  }
}

function nameIn(object: JsonObject): string | null {
  const named = Object.entries(object).find(([key, value]) => textOf(value) && columnOf(key).role === 'run');
  return named ? textOf(named[1]) : null;
}

function isMetricCurve(key: string, value: Json | undefined): boolean {
  return isCurve(value) && natureOf(metricKey(key)).direction !== null;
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
      else
        readList(
          objectsIn(value),
          /^(?:runs|experiments|data|logs?|records|rows|epochs)$/.test(name) ? null : name,
          rows,
        );
    }
    return;
  }
  const curves = entries.filter(([, value]) => isCurve(value)) as [string, (string | null)[]][];
  if (curves.some(([key, value]) => isMetricCurve(key, value))) readCurves(curves, owner, rows);
  const own: JsonObject = {};
  for (const [key, value] of entries) {
    const holdsMore = isObject(value) && Object.entries(value).some(([name, inner]) => isMetricCurve(name, inner));
    if (holdsMore || (key === 'runs' && isObject(value))) readObject(value as JsonObject, owner, rows);
    else if (objectsIn(value).length > 0) readList(objectsIn(value), owner, rows);
    else if (!/^(?:step|epoch)$/.test(columnOf(key).role ?? '')) {
      const isResults = /^(?:results?|final|final_metrics)$/.test(key) && isObject(value);
      own[isResults ? 'metrics' : columnOf(key).role === 'run' ? 'params.run_name' : key] = value;
    }
  }
  rows.add(flatten(own), 1, { owner, results: true });
}

/** Lists side by side, as Keras keeps its history. */
function readCurves(curves: [string, (string | null)[]][], owner: string | null, rows: Rows): void {
  const isPlaced = curves.some(([key]) => /^(?:step|epoch)$/.test(columnOf(key).role ?? ''));
  const length = Math.max(...curves.map(([, values]) => values.length));
  for (let index = 0; index < length; index++) {
    const row: Row = curves.map(([key, values]) => [key, values[index] ?? '']);
    rows.add(isPlaced ? row : [['epoch', String(index + 1)], ...row], index + 1, { owner });
  }
}
