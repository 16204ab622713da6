import { ToolRefusal } from '../../../src/lib/errors.ts';
import type { Run } from '../run.ts';

const SUGGESTED = 8;

const fold = (name: string): string => name.normalize('NFKC').toLowerCase();

/** 3 for its id or name, 2 for its model's name or its file's, 1 for the first words of its name, 0 for none. */
export function fit(run: Run, wanted: string): number {
  const [name, word] = [fold(run.name), fold(wanted)];
  if (run.id === wanted || name === word || fold(`${run.project}/${run.name}`) === word) return 3;
  if ([...run.aliases, run.source].some((alias) => fold(alias) === word)) return 2;
  return name.startsWith(word) && /[^\p{L}\p{N}]/u.test(name.charAt(word.length)) ? 1 : 0;
}

export function bestBy(runs: Run[], merits: (run: Run) => (number | boolean)[]): Run | undefined {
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

/** A name that a file gives to several runs, one for each data set or seed, means them all. */
export function findRuns(runs: Run[], name: string): Run[] {
  const found = findRun(runs, name);
  if (!found.conditions || fit(found, name) > 2) return [found];
  return runs.filter(
    (run) => run.source === found.source && run.group === found.group && fit(run, name) >= fit(found, name),
  );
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
