import { ToolRefusal } from '../../../src/lib/errors.ts';
import { isTrainingLoss } from '../contract/metrics.ts';
import type { Run } from '../run.ts';
import { counterpart } from './compare.ts';

const SUGGESTED = 8;

const fold = (name: string): string => name.normalize('NFKC').toLowerCase();

/** 3 for its id or name, 2 for its model's name or its file's, 1 for the first words of its name, 0 for none. */
function fit(run: Run, wanted: string): number {
  const [name, word] = [fold(run.name), fold(wanted)];
  if (run.id === wanted || name === word || fold(`${run.project}/${run.name}`) === word) return 3;
  if ([...run.aliases, run.source].some((alias) => fold(alias) === word)) return 2;
  return name.startsWith(word) && /[^\p{L}\p{N}]/u.test(name.charAt(word.length)) ? 1 : 0;
}

function bestBy(runs: Run[], merits: (run: Run) => (number | boolean)[]): Run | undefined {
  const ranked = runs.map((run) => ({ run, merits: [...merits(run), Date.parse(run.updatedAt)].map(Number) }));
  ranked.sort((a, b) => a.merits.map((merit, at) => (b.merits[at] ?? 0) - merit).find(Boolean) ?? 0);
  return ranked[0]?.run;
}

export function named(runs: Run[], name: string): Run[] {
  return runs.filter((run) => fit(run, name) > 0);
}

/** Of several, one with curves goes before a row in a table of results, and then the latest. */
export function findRun(runs: Run[], name: string): Run {
  const hasCurves = (run: Run): boolean => run.series.some(({ points }) => points.length > 0);
  const found = bestBy(named(runs, name), (run) => [
    run.id === name,
    fit(run, name) > 1,
    hasCurves(run),
    fit(run, name),
  ]);
  if (found) return found;
  throw new ToolRefusal('no_such_run', `There is no run called "${name}". Runs: ${some(runs.map((run) => run.name))}`);
}

export function inProject(runs: Run[], project: string | undefined): Run[] {
  const found = runs.filter((run) => project === undefined || fold(run.project ?? '') === fold(project));
  if (found.length > 0 || project === undefined) return found;
  const projects = some(runs.flatMap((run) => run.project ?? []));
  throw new ToolRefusal('no_such_project', `There is no project called "${project}". Projects: ${projects}`);
}

function some(names: string[]): string {
  const distinct = [...new Set(names)];
  return distinct.slice(0, SUGGESTED).join(', ') + (distinct.length > SUGGESTED ? ', …' : '') || '-';
}

/** The nearest of the runs that bear the baseline's name, which may be the run itself. */
export function baselineFor(run: Run, candidates: Run[], name: string): Run | undefined {
  const datasets = candidates.flatMap((candidate) => datasetOf(candidate) ?? []);
  const dataset = datasetOf(run);
  if (dataset && datasets.length > 0 && !datasets.includes(dataset)) return undefined;
  const isAlike = (other: Run): boolean => {
    const shared = other.series.filter((series) => counterpart(series, other, run));
    if (run.project === other.project)
      return shared.length > 0 || run.series.length === 0 || run.format === other.format;
    // Every model has a loss, so that alone does not make two projects comparable.
    return shared.some(({ key }) => !isTrainingLoss(key)) || shared.length === other.series.length;
  };
  return bestBy(candidates.filter(isAlike), (other) => [
    other.source === run.source && other !== run && other.updatedAt === run.updatedAt,
    fit(other, name) > 1,
    other.project === run.project,
    other.format === run.format,
    fit(other, name),
    other.state === 'finished',
    -other.name.length,
  ]);
}

/** FuxiCTR ends a data set's id with a hash of its features. */
function datasetOf({ params }: Run): string | undefined {
  return (params.dataset_id ?? params.dataset ?? params.dataset_name)?.replace(/_[\da-f]{8}$/, '');
}
