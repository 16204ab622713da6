import { metricKey, natureOf } from '../contract/metrics.ts';
import type { MlflowConfig } from '../contract/settings.ts';
import { problemOf } from '../read/index.ts';
import { type JsonObject, objectsIn, textOf } from '../read/json-values.ts';
import { ExcerptBuilder } from '../read/log-excerpt.ts';
import { idOf, isResource, mlflowRun, partOf } from '../read/mlflow-run.ts';
import { eachLine, openText } from '../read/text.ts';
import type { Found, LogExcerpt, Run } from '../run.ts';
import { MlflowClient } from './mlflow-client.ts';

const PAGE = 1000;
const RUN_PAGES = 5;
const HISTORY_PAGE = 25_000;
const HISTORY_PAGES = 40;
const MAX_HISTORIES = 40;

export async function listMlflow(config: MlflowConfig, signal: AbortSignal): Promise<Found> {
  const client = new MlflowClient(config, signal);
  const source = client.url;
  try {
    const { items: all } = await client.all('experiments/search', { max_results: PAGE }, 'experiments', RUN_PAGES);
    const wanted = all.filter(({ name }) => config.experiments?.includes(textOf(name)) ?? true);
    const projects = new Map(wanted.map(({ experiment_id: id, name }) => [textOf(id), textOf(name)]));
    if (projects.size === 0) return { runs: [], problems: [] };
    const query = { experiment_ids: [...projects.keys()], max_results: PAGE };
    const { items, more } = await client.all('runs/search', query, 'runs', RUN_PAGES);
    return {
      runs: items.map((run) => listedRun(client, run, projects)),
      problems: more ? [{ source, code: 'too_many', detail: String(items.length) }] : [],
    };
  } catch (error) {
    return { runs: [], problems: [problemOf(source, error)] };
  }
}

function listedRun(client: MlflowClient, run: JsonObject, projects: Map<string, string>): Run {
  const [info, id] = [partOf(run, 'info'), idOf(run)];
  const lasts = objectsIn(partOf(run, 'data').metrics);
  const times = [info.start_time, info.end_time, ...lasts.map(({ timestamp }) => timestamp)];
  const head = {
    id: `mlflow:${id}`,
    project: projects.get(textOf(info.experiment_id)) ?? null,
    source: `${client.url}/#/experiments/${textOf(info.experiment_id)}/runs/${id}`,
    updatedAt: new Date(Math.min(8e15, Math.max(...times.map((time) => Number(time) || 0)))).toISOString(),
    fetchLog: () => fetchLog(client, id),
  };
  const fetchWhole = async (): Promise<Run> => {
    const isKnown = (name: string): number => Number(natureOf(metricKey(name)).direction !== null);
    const names = lasts.map(({ key }) => textOf(key)).filter((name) => !isResource(name));
    const histories = new Map<string, JsonObject[]>();
    for (const name of names.sort((a, b) => isKnown(b) - isKnown(a)).slice(0, MAX_HISTORIES)) {
      // Without max_results, MLflow 3 answers with no points at all.
      const query = { run_id: id, metric_key: name, max_results: HISTORY_PAGE };
      histories.set(name, (await client.all('metrics/get-history', query, 'metrics', HISTORY_PAGES)).items);
    }
    return { ...mlflowRun(run, histories), ...head };
  };
  const listed = mlflowRun(run, new Map());
  // One value of a curve says nothing of which was its best.
  return {
    ...listed,
    series: listed.series.map((one) => ({ ...one, lowest: null, highest: null })),
    ...head,
    fetchWhole,
  };
}

/** The first artifact that looks like a log, at the top or in a folder of logs. */
async function fetchLog(client: MlflowClient, id: string): Promise<LogExcerpt | null> {
  const list = async (path?: string): Promise<string[]> => {
    const { items } = await client.all('artifacts/list', { run_id: id, ...(path && { path }) }, 'files');
    return items.map((file) => textOf(file.path));
  };
  const top = await list();
  const folder = top.find((path) => /^logs?$/.test(path));
  const paths = [...top, ...(folder ? await list(folder) : [])];
  const path = paths.find((name) => /\.(?:log|out)$|(?:log|stdout|output)\.txt$/i.test(name));
  const body = path && (await client.send('get-artifact', { run_id: id, path })).body;
  if (!path || !body) return null;
  const excerpt = new ExcerptBuilder();
  await eachLine((await openText(body[Symbol.asyncIterator]())).chunks, (line) => excerpt.add(line));
  return excerpt.build(path);
}
