import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, posix, relative, sep } from 'node:path';
import { parse } from 'yaml';
import type { ReadProblem } from '../contract/experiment.ts';
import { problemOf } from '../read/index.ts';
import { isObject, type Json, type JsonObject, textOf } from '../read/json-values.ts';
import { describeMlflowRun, figureIn, idOf, isResource } from '../read/mlflow-run.ts';
import { MAX_METRICS, RunBuilder } from '../read/run-builder.ts';
import { eachLine, openText } from '../read/text.ts';
import { type Found, type RunData, Unreadable } from '../run.ts';

/** By their numbers in meta.yaml. */
const STATUSES = ['', 'RUNNING', 'SCHEDULED', 'FINISHED', 'FAILED', 'KILLED'];
const RUN_FOLDER = /^[\da-f]{32}$/;
const MAX_SMALL_FILE_BYTES = 200_000;
const MAX_PARAMS = 500;

/** A run in MLflow's file store: `mlruns/EXPERIMENT/RUN`, with a file for each metric, parameter and tag. */
export interface StoredRun {
  path: string;
  experiment: string | null;
  info: JsonObject;
  metrics: string[];
  size: number;
  modified: Date;
}

/** The runs of an experiment's folder, or of a run's own. Null if the folder's meta.yaml is not MLflow's. */
export async function storedRunsIn(root: string, path: string, problems: ReadProblem[]): Promise<StoredRun[] | null> {
  const meta = await metaOf(join(root, path)).catch(() => null);
  if (!meta?.experiment_id) return null;
  if (meta.lifecycle_stage === 'deleted') return [];
  const folders = idOf({ info: meta })
    ? ['']
    : (await readdir(join(root, path))).filter((name) => RUN_FOLDER.test(name));
  const runs: StoredRun[] = [];
  for (const folder of folders.sort()) {
    const own = posix.join(path, folder);
    try {
      const info = await metaOf(join(root, own));
      if (info.lifecycle_stage === 'deleted') continue;
      const metrics = await filesIn(join(root, own, 'metrics'));
      const stats = await Promise.all(
        ['meta.yaml', ...metrics.map((name) => `metrics/${name}`)].map((name) => stat(join(root, own, name))),
      );
      const modified = new Date(stats.reduce((latest, { mtimeMs }) => Math.max(latest, mtimeMs), 0));
      const size = stats.reduce((sum, one) => sum + one.size, 0);
      runs.push({ path: own, experiment: (folder && textOf(meta.name)) || null, info, metrics, size, modified });
    } catch (error) {
      problems.push(problemOf(posix.join(own, 'meta.yaml'), error));
    }
  }
  return runs;
}

export async function readStoredRun(root: string, { path, info, metrics }: StoredRun): Promise<Found<RunData>> {
  const builder = new RunBuilder();
  const problems: ReadProblem[] = [];
  const [params, tags] = [await valuesIn(join(root, path, 'params')), await valuesIn(join(root, path, 'tags'))];
  const status = STATUSES[Number(info.status)] ?? info.status;
  const run = { info: { ...info, status }, data: { params, tags } };
  const name = describeMlflowRun(run, builder);
  let timed: string | undefined;
  for (const metric of metrics) {
    const source = posix.join(path, 'metrics', metric);
    const stream = createReadStream(join(root, source));
    try {
      const { head, chunks } = await openText(stream[Symbol.asyncIterator]());
      // Each line is "time value step". Logged with no step, every value has step 0, and one alone is a result.
      const isStepless = !/^\S+ \S+ -?[1-9]/m.test(head);
      const isResult = isStepless && !head.trim().includes('\n');
      if (!isStepless && !isResource(metric)) timed ??= metric;
      let [line, badValue] = [0, ''];
      await eachLine(chunks, (text) => {
        line++;
        const [time, value = '', step = '0'] = text.trim().split(' ');
        const figure = Number.isInteger(Number(step)) ? figureIn({ value }) : null;
        if (figure === null) badValue ||= value && `${line}: ${text.slice(0, 40)}`;
        else if (isResource(metric)) builder.param(metric, figure.replace(/\.0$/, ''));
        else if (isResult && figure !== 'NaN') builder.series(metric).final = figure;
        else builder.series(metric).add(figure, isStepless ? null : Number(step));
        if (figure !== null && metric === timed) builder.clock(Number(step), Number(time) / 1000);
      });
      if (badValue) problems.push({ source, code: 'bad_value', detail: badValue });
    } catch (error) {
      problems.push(problemOf(source, error));
    } finally {
      stream.destroy();
    }
  }
  const built = builder.build(name, 'mlflow');
  if (built.isCut) problems.push({ source: path, code: 'more_metrics', detail: String(MAX_METRICS) });
  return { runs: [{ ...built, aliases: [idOf(run), ...built.aliases] }], problems };
}

async function metaOf(folder: string): Promise<JsonObject> {
  const text = await smallFile(join(folder, 'meta.yaml'));
  const meta = parse(text, { schema: 'failsafe', logLevel: 'error' }) as Json;
  if (!isObject(meta)) throw new Unreadable('empty');
  return meta;
}

async function smallFile(path: string): Promise<string> {
  return (await stat(path)).size > MAX_SMALL_FILE_BYTES ? '' : readFile(path, 'utf8');
}

/** A name with a slash in it is a file in a subfolder. */
async function filesIn(folder: string): Promise<string[]> {
  const found = await readdir(folder, { recursive: true, withFileTypes: true }).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [];
      throw error;
    },
  );
  return found
    .filter((entry) => entry.isFile() && !entry.name.startsWith('.'))
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'))
    .sort();
}

async function valuesIn(folder: string): Promise<JsonObject[]> {
  const values: JsonObject[] = [];
  for (const key of (await filesIn(folder)).slice(0, MAX_PARAMS))
    values.push({ key, value: (await smallFile(join(folder, key))).trim() });
  return values;
}
