import { metricKey } from '../contract/metrics.ts';
import { figureOf, rounded } from '../figures.ts';
import type { RunData } from '../run.ts';
import { eachObjectIn, isObject, type Json, type JsonObject, objectsIn, textOf } from './json-values.ts';
import { RESOURCE, RunBuilder, stateOf } from './run-builder.ts';

export function partOf(run: JsonObject, name: 'info' | 'data'): JsonObject {
  const part = run[name];
  return isObject(part) ? part : {};
}

export function idOf(run: JsonObject): string {
  const info = partOf(run, 'info');
  return textOf(info.run_id ?? info.run_uuid);
}

export function isResource(metric: string): boolean {
  const key = metricKey(metric);
  return RESOURCE.test(key) || /param(?:eter)?s$/.test(key);
}

/** Gives the builder all but the metrics, and returns the run's name. */
export function describeMlflowRun(run: JsonObject, builder: RunBuilder): string {
  const [info, data] = [partOf(run, 'info'), partOf(run, 'data')];
  const tags = new Map(objectsIn(data.tags).map(({ key, value }) => [textOf(key), textOf(value)]));
  for (const { key, value } of objectsIn(data.params)) builder.param(textOf(key), textOf(value));
  for (const [key, value] of tags) if (/commit$/.test(key)) builder.param(key, value);
  builder.state = stateOf(textOf(info.status));
  if (info.status === 'KILLED') builder.failure = 'KILLED';
  const seconds = (Number(info.end_time) - Number(info.start_time)) / 1000;
  if (seconds > 0) builder.durationSeconds = rounded(seconds);
  return textOf(info.run_name) || tags.get('mlflow.runName') || idOf(run);
}

/** A run's own metrics are last values. They stand in for a history that was not fetched, but tell no best. */
export function mlflowRun(run: JsonObject, histories: ReadonlyMap<string, JsonObject[]>): RunData & { name: string } {
  const data = partOf(run, 'data');
  const builder = new RunBuilder();
  const name = describeMlflowRun(run, builder);

  const curves = new Map(
    [...objectsIn(data.metrics).map((last) => [textOf(last.key), [last]] as const)].map(([key, last]) => [
      key,
      [...last],
    ]),
  );
  for (const [name, history] of histories) if (history.length > 0) curves.set(name, history);
  let longest: JsonObject[] = [];
  for (const [name, logged] of curves) {
    const points = logged.toSorted((a, b) => stepOf(a) - stepOf(b) || Number(a.timestamp) - Number(b.timestamp));
    if (isResource(name)) {
      builder.param(name, textOf(points.at(-1)?.value).replace(/\.0$/, ''));
      continue;
    }
    // Logged with no step, every value has step 0: one is a result, and several are in the order of time.
    const stepless = points.every((point) => stepOf(point) === 0);
    for (const point of points) {
      const figure = figureIn(point);
      if (figure === null) continue;
      if (stepless && points.length === 1 && figure !== 'NaN') builder.series(name).final = figure;
      else builder.series(name).add(figure, stepless && points.length > 1 ? null : stepOf(point));
    }
    if (!stepless && points.length > longest.length) longest = points;
  }
  for (const point of longest) builder.clock(stepOf(point), Number(point.timestamp) / 1000);

  const built = builder.build(name, 'mlflow');
  const series = built.series.map((one) =>
    histories.get(one.name)?.length ? one : { ...one, lowest: null, highest: null },
  );
  return { ...built, series, name, aliases: [idOf(run), ...built.aliases] };
}

/** MLflow's databases store infinity as the largest number there is. */
export function figureIn(point: JsonObject): string | null {
  const text = textOf(point.value ?? '0');
  return Math.abs(Number(text)) === Number.MAX_VALUE ? String(Number(text) * 2) : figureOf(text);
}

function stepOf(point: JsonObject): number {
  return Number(point.step ?? 0);
}

/** The runs in MLflow's replies saved to a file: one reply, or a list of `{path, response}`. */
export function savedMlflowRuns(document: Json): RunData[] {
  const runs = new Map<string, JsonObject>();
  const histories = new Map<string, Map<string, JsonObject[]>>();
  for (const item of isObject(document) ? [document] : eachObjectIn(document)) {
    const reply = isObject(item.response) ? item.response : item;
    for (const run of [reply, reply.run].filter(isObject)) if (idOf(run)) runs.set(idOf(run), run);
    for (const run of eachObjectIn(reply.runs)) if (idOf(run)) runs.set(idOf(run), run);
    const [, id] = /get-history\?.*run_id=(\w+)/.exec(textOf(item.path)) ?? [];
    const points = id ? objectsIn(reply.metrics) : [];
    if (id && points[0]) histories.set(id, (histories.get(id) ?? new Map()).set(textOf(points[0].key), points));
  }
  const ids = new Set([...runs.keys(), ...histories.keys()]);
  return [...ids].map((id) => mlflowRun(runs.get(id) ?? { info: { run_id: id } }, histories.get(id) ?? new Map()));
}
