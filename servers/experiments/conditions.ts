import { metricKey } from './contract/metrics.ts';
import type { RunData } from './run.ts';

/** Stands for a condition where nothing but their order tells runs apart. */
export const ORDER = '#';
const DATASET = /^(?:data[_ ]?set(?:[_ ]?(?:name|id))?|benchmark|corpus|数据集)$/i;
const REPEAT = /^(?:(?:random_)?seed|(?:cv_|k_?)?fold|(?:随机)?种子|折)$/;
const MAX_VALUE_LENGTH = 60;
const MAX_TRIED = 30;

export function isDataset(name: string): boolean {
  return DATASET.test(name);
}

/** Whether runs of one name differ by it as a rule. */
export function isCondition(name: string): boolean {
  return isDataset(name) || REPEAT.test(metricKey(name));
}

/** FuxiCTR ends a data set's id with a hash of its features. */
export function datasetOf({ params }: RunData): string | undefined {
  const dataset = params.dataset_id ?? Object.entries(params).find(([name]) => DATASET.test(name))?.[1];
  return dataset?.replace(/_[\da-f]{8}$/, '');
}

/** Where runs of a file share a name, gives every run the fewest settings that tell those apart. */
export function toldApart(runs: RunData[]): RunData[] {
  const keyOf = (run: RunData, names: string[]): string =>
    JSON.stringify([run.name, ...names.map((name) => run.params[name])]);
  const distinct = (names: string[]): number => new Set(runs.map((run) => keyOf(run, names))).size;
  if (distinct([]) === runs.length) return runs;

  const settings = [...new Set(runs.flatMap(({ params }) => Object.keys(params)))];
  const isShort = (name: string): boolean =>
    runs.every(({ params }) => (params[name]?.length ?? 0) <= MAX_VALUE_LENGTH);
  const tried = [...settings.filter(isDataset), ...settings.filter(isCondition), ...settings.slice(0, MAX_TRIED)];
  const names: string[] = [];
  for (const name of new Set(tried)) {
    const isTelling = isDataset(name)
      ? new Set(runs.map(({ params }) => params[name])).size > 1
      : isShort(name) && distinct([...names, name]) > distinct(names);
    if (isTelling) names.push(name);
  }
  const alike = Map.groupBy(runs, (run) => keyOf(run, names));
  return runs.map((run) => {
    const same = alike.get(keyOf(run, names)) ?? [];
    const own = names.flatMap((name) => (run.params[name] === undefined ? [] : [[name, run.params[name]]]));
    if (same.length > 1) own.push([ORDER, String(same.indexOf(run) + 1)]);
    return own.length > 0 ? { ...run, conditions: Object.fromEntries(own) } : run;
  });
}

/** Such as "vit (cifar10, seed 2)". */
export function nameUnder(name: string, { [ORDER]: order, ...named }: Record<string, string> = {}): string {
  const labels = Object.entries(named).map(([what, value]) => (isDataset(what) ? value : `${what} ${value}`));
  return name + (labels.length > 0 ? ` (${labels.join(', ')})` : '') + (order ? ` #${order}` : '');
}
