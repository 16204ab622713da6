import { posix } from 'node:path';
import type { Run, RunData } from '../run.ts';

/** Names that tools give every run's files and folders. */
const USUAL_FILE =
  /^(?:metrics?|trainer_state|train(?:ing|er)?(?:[_-]?(?:log|metrics|history))?|logs?|output|stdout|stderr|nohup|history|(?:(?:all|eval|test|train)_)?results?|progress|scalars|summary|run|wandb-(?:history|summary))$/i;
const USUAL_FOLDER = /^(?:checkpoint-\d+|logs?|files|lightning_logs|csv_logs|outputs?)$/;

export interface RunLocation {
  name: string;
  aliases: string[];
  project: string | null;
  /** Files with the same key are about the same run. */
  key: string;
}

/** `path` starts inside the source's folder, which is called `root`. */
export function placeOf(path: string, root: string): RunLocation {
  const { dir, name: stem } = posix.parse(path);
  const folders = dir.split('/').filter((folder) => folder !== '' && !USUAL_FOLDER.test(folder));
  if (!USUAL_FILE.test(stem) || folders.length === 0) {
    const aliases = USUAL_FILE.test(stem) && root ? [root] : [];
    // "DIN/DIN.log" is not in a project called DIN.
    const above = folders.at(-1) === stem ? folders.slice(0, -1) : folders;
    return { name: stem, aliases, project: above[0] ?? null, key: [...above, stem].join('/') };
  }
  const own = /^version_\d+$/.test(folders.at(-1) ?? '') ? folders.slice(-2) : folders.slice(-1);
  const project = folders.length > own.length ? (folders[0] ?? null) : null;
  return { name: own.join('/'), aliases: [...own, stem], project, key: folders.join('/') };
}

export function place(data: RunData, at: RunLocation, where: { id: string; source: string; updatedAt: string }): Run {
  const alone = data.name === null;
  return {
    ...data,
    ...where,
    id: alone ? `${where.id}:${at.key}` : `${where.id}:${where.source}#${data.name}`,
    name: data.name ?? at.name,
    aliases: alone ? [...at.aliases, ...data.aliases] : data.aliases,
    project: at.project,
  };
}

/** One run from several files, such as its metrics, its log and its checkpoints. */
export function merge(parts: [Run, ...Run[]]): Run {
  const reach = (run: Run): number => Math.max(-1, ...run.series.map(({ points }) => points.at(-1)?.step ?? -1));
  const isCurves = (run: Run): number => Number(run.format !== 'log' && reach(run) >= 0);
  const [main, ...rest] = parts.sort((a, b) => isCurves(b) - isCurves(a) || reach(b) - reach(a));
  return rest.reduce(absorb, main);
}

function absorb(run: Run, other: Run): Run {
  const finalOf = (key: string): string | null => other.series.find((series) => series.key === key)?.final ?? null;
  const added = other.series.filter(({ key, points }) => {
    return !run.series.some((series) => series.key === key) && (points.length === 0 || other.axis === run.axis);
  });
  return {
    ...run,
    aliases: [...run.aliases, ...other.aliases],
    updatedAt: new Date(Math.max(Date.parse(run.updatedAt), Date.parse(other.updatedAt))).toISOString(),
    state: run.state === 'unknown' || other.state === 'failed' ? other.state : run.state,
    failure: run.failure ?? other.failure,
    series: [...run.series.map((series) => ({ ...series, final: series.final ?? finalOf(series.key) })), ...added],
    params: { ...other.params, ...run.params },
    resources: { ...other.resources, ...run.resources },
    pace: run.pace.length > 0 || other.axis !== run.axis ? run.pace : other.pace,
    durationSeconds: run.durationSeconds ?? other.durationSeconds,
    parameterCount: run.parameterCount ?? other.parameterCount,
    commit: run.commit ?? other.commit,
    log: run.log ?? other.log,
  };
}
