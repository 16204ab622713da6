import { posix } from 'node:path';
import { nameUnder } from '../conditions.ts';
import { metricKey } from '../contract/metrics.ts';
import { EVENT_FILE } from '../contract/tools.ts';
import type { Run, RunData } from '../run.ts';

/** Names that tools give every run's files and folders. */
const USUAL_FILE =
  /^(?:metrics?|trainer_state|train(?:ing|er)?(?:[_-]?(?:log|metrics|history))?|logs?|main|output|stdout|stderr|nohup|history|(?:(?:all|eval|test|train)_)?results?|progress|scalars|summary|run|wandb-(?:history|summary))$/i;
const USUAL_FOLDER =
  /^(?:checkpoint-\d+|logs?|files|lightning_logs|csv_logs|outputs?|vis_data|tb|tb_logs?|tf_logs|tensorboard|\d{10}\.\d+)$/;
/** One attempt at the run that the folder above names: Lightning's, and mmengine's. */
const ATTEMPT = /^(?:version_\d+|\d{8}_\d{6})$/;
const SPLIT = 'train|training|val|valid|validation|eval|test';
const SPLIT_FOLDER = new RegExp(`^(?:${SPLIT})$`, 'i');
/** TensorBoard's downloads. A slash in the run has become an underscore, and a browser may have added "(1)". */
const EXPORT = new RegExp(
  String.raw`^run[-_](.*?)(?:(?:(?<=^run[-_])|_)(${SPLIT}))?(?:-tag-|,tag_)(.+?)(?: ?\(\d+\))?\.(?:csv|json)$`,
  'i',
);

export interface RunLocation {
  name: string;
  aliases: string[];
  project: string | null;
  /** Files with the same key are about the same run. */
  key: string;
  /** By the file itself, and not by its folder. */
  isNamed: boolean;
  /** What the path says of the file's metrics. */
  rename?: (metric: string) => string;
}

/** `path` starts inside the source's folder, which is called `root`. */
export function placeOf(path: string, root: string, data?: RunData): RunLocation {
  const { dir, base, name } = posix.parse(path);
  const folders = dir.split('/').filter((folder) => folder !== '' && !USUAL_FOLDER.test(folder));
  if (EVENT_FILE.test(base)) return placeOfEvents(folders, root || base, data);
  const [, run, split, tag] = EXPORT.exec(base) ?? [];
  if (tag) {
    const rename = (metric: string): string =>
      metric === 'value' ? withSplit(tag.replace(/^epoch_(?=loss|acc)/, ''), split) : metric;
    return { ...(run && run !== '.' ? namedPlace(folders, run) : folderPlace(folders, root || 'run')), rename };
  }
  // mmcv writes "X.log.json" beside "X.log".
  const stem = name.replace(/\.log$/, '');
  if (!USUAL_FILE.test(stem)) return namedPlace(folders, stem);
  const place = folderPlace(folders, stem);
  return { ...place, aliases: [...place.aliases, ...(folders.length > 0 ? [stem] : root ? [root] : [])] };
}

function namedPlace(folders: string[], name: string): RunLocation {
  // "DIN/DIN.log" is not in a project called DIN.
  if (folders.at(-1) === name || ATTEMPT.test(name))
    return { ...folderPlace(folders.at(-1) === name ? folders : [...folders, name], name), isNamed: true };
  return { name, aliases: [], project: folders[0] ?? null, key: [...folders, name].join('/'), isNamed: true };
}

function folderPlace(folders: string[], atTop: string): RunLocation {
  if (folders.length === 0) return { name: atTop, aliases: [], project: null, key: atTop, isNamed: false };
  const own = folders.slice(ATTEMPT.test(folders.at(-1) ?? '') ? -2 : -1);
  const project = folders.length > own.length ? (folders[0] ?? null) : null;
  return { name: own.join('/'), aliases: own, project, key: folders.join('/'), isNamed: false };
}

/** Keras gives each split a folder, and PyTorch's `add_scalars` each line of a chart. */
function placeOfEvents(folders: string[], atTop: string, data?: RunData): RunLocation {
  const last = folders.at(-1) ?? '';
  const above = folderPlace(folders.slice(0, -1), atTop);
  const [only, another] = data?.series ?? [];
  const tag = only && !another ? only.name.split('/') : [];
  // tensorboardX nests the line's folder in its chart's.
  if (tag.length > 0 && folders.slice(-tag.length - 1, -1).join('/') === only?.name)
    return { ...folderPlace(folders.slice(0, -tag.length - 1), atTop), rename: (chart) => `${chart}/${last}` };
  if (SPLIT_FOLDER.test(last)) return { ...above, rename: (metric) => withSplit(metric, last) };
  if (tag.length === 0 || !last.startsWith(`${tag.join('_')}_`)) return folderPlace(folders, atTop);
  return { ...above, rename: () => last };
}

export function withSplit(metric: string, split: string | undefined): string {
  if (!split || /(?:^|_)(?:train|val|test)(?:_|$)/.test(metricKey(metric))) return metric;
  return `${metricKey(split)}_${metric}`;
}

export function place(data: RunData, at: RunLocation, where: { id: string; source: string; updatedAt: string }): Run {
  const alone = data.name === null && !data.conditions;
  const given = data.name ?? at.name;
  const name = nameUnder(given, data.conditions);
  const series = data.series.map((one) => {
    const metric = at.rename?.(one.name) ?? one.name;
    return metric === one.name ? one : { ...one, name: metric, key: metricKey(metric) };
  });
  return {
    ...data,
    ...where,
    id: alone ? `${where.id}:${at.key}` : `${where.id}:${where.source}#${name}`,
    name,
    aliases: alone ? [...at.aliases, ...data.aliases] : data.conditions ? [given, ...data.aliases] : data.aliases,
    project: at.project,
    series,
    ...(alone && { location: { key: at.key, isNamed: at.isNamed } }),
  };
}
