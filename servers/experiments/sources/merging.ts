import { posix } from 'node:path';
import { counterpart } from '../analysis/compare.ts';
import type { ReadProblem } from '../contract/experiment.ts';
import { natureOf } from '../contract/metrics.ts';
import { agree } from '../figures.ts';
import { firstStep, resumed, supersedes } from '../read/restarts.ts';
import type { Found, Run } from '../run.ts';
import { joinSplitFiles } from './split-files.ts';

type Parts = [Run, ...Run[]];

/** Makes one run of the files that are about the same one. A part that lacks its curves has `fetchWhole`. */
export function mergeFiles(parts: Run[]): Found {
  const byId = Map.groupBy(joinSplitFiles(parts), ({ id }) => id);
  const groups = joinCopies([...byId.values()].map((same) => same.reverse() as Parts));
  return { runs: groups.map(mergedLazily), problems: groups.flatMap(supersededIn) };
}

/**
 * A trainer often writes its curves twice, as `metrics.csv` and as `slurm-7.out`. A file with no name of its own is
 * another's copy if it lies beside or below it, ends on the same values, and does so with no third.
 */
function joinCopies(groups: Parts[]): Parts[] {
  const all = groups.map((parts) => ({
    parts,
    run: merge(parts),
    ...(parts[0].location ?? { key: '', isNamed: true }),
  }));
  type Group = (typeof all)[number];
  const placed = all.filter(({ key }) => key !== '');
  const scoped = ({ run }: Group, key: string): string => `${run.group}:${key}`;
  const byKey = new Map(placed.map((one) => [scoped(one, one.key), one]));
  const byFolder = Map.groupBy(placed, (one) => scoped(one, posix.dirname(one.key)));
  const joined = new Set<Group>();
  for (const one of placed.filter(({ isNamed }) => !isNamed)) {
    if (joined.has(one)) continue;
    const above = [posix.dirname(one.key), posix.dirname(posix.dirname(one.key))];
    // At the top, a file with a usual name has no folder to stand for.
    const isLoose = !one.run.source.includes(`${one.key}/`);
    const near = [
      ...(byFolder.get(scoped(one, isLoose ? '.' : one.key)) ?? []).filter(
        (other) => other.isNamed || (isLoose && !other.run.source.includes('/')),
      ),
      ...above.flatMap((key) => byKey.get(scoped(one, key)) ?? []),
    ];
    const copies = [...new Set(near)].filter(
      (other) =>
        other !== one &&
        !joined.has(other) &&
        (endAlike(one.run, other.run) || (isLoose && goesOn(one.run, other.run))),
    );
    const [copy] = copies;
    if (!copy || copies.filter(({ isNamed }) => isNamed).length > 1) continue;
    const [keeper, absorbed] = copy.key.startsWith(`${one.key}/`) ? [one, copy] : [copy, one];
    const { id, name, project } = keeper.run;
    keeper.parts.push(
      ...absorbed.parts.map((part) => ({ ...part, id, name, project, aliases: [part.id, part.name, ...part.aliases] })),
    );
    joined.add(absorbed);
  }
  return all.filter((one) => !joined.has(one)).map(({ parts }) => parts);
}

function endAlike(run: Run, other: Run): boolean {
  const ends = run.series.flatMap((series) => {
    const [own, same] = [series.points, counterpart(series, run, other)?.points ?? []];
    if (natureOf(series.key).kind !== 'quality' || own.length < 2 || same.length < 2) return [];
    return [[own.at(-1)?.value ?? '', same.at(-1)?.value ?? ''] as const];
  });
  // Two runs that broke both end on zero.
  return ends.some(([value]) => Number.parseFloat(value) !== 0) && ends.every(([a, b]) => agree(a, b));
}

/** Event files that were sent together have lost their folder. One that begins in mid-run resumes the other. */
function goesOn(run: Run, other: Run): boolean {
  if (run.format !== 'events' || other.format !== 'events' || run.source <= other.source) return false;
  return run.series.every((series) => {
    const before = other.series.find(({ key }) => key === series.key);
    const [begins, ended] = [firstStep(series), before?.points.at(-1)?.step ?? 0];
    return before !== undefined && begins > firstStep(before) && begins > ended / 2;
  });
}

function mergedLazily(parts: Parts): Run {
  const { fetchWhole: _ofOnePart, ...run } = merge(parts);
  if (!parts.some((part) => part.fetchWhole)) return run;
  const whole = async (part: Run): Promise<Run> => {
    const { series, pace } = (await part.fetchWhole?.()) ?? part;
    return { ...part, series, pace, fetchWhole: undefined };
  };
  return { ...run, fetchWhole: async () => merge((await Promise.all(parts.map(whole))) as Parts) };
}

/** An event file's name starts with the time when it was opened. */
function eventFiles(parts: Run[]): Run[] {
  const nameOf = ({ source }: Run): string => posix.basename(source);
  return parts
    .filter(({ format }) => format === 'events')
    .sort((a, b) => nameOf(a).localeCompare(nameOf(b), 'en', { numeric: true }));
}

function supersededIn(parts: Parts): ReadProblem[] {
  return eventFiles(parts).flatMap((file, at, files): ReadProblem[] => {
    const later = files[at + 1];
    return later && supersedes(later, file) ? [{ source: file.source, code: 'superseded', detail: later.source }] : [];
  });
}

/** One run from several files, such as its metrics, its log and its checkpoints. */
function merge(parts: Parts): Run {
  const events = eventFiles(parts);
  const latest =
    parts
      .map(({ updatedAt }) => updatedAt)
      .sort()
      .at(-1) ?? parts[0].updatedAt;
  const files = [
    ...parts.filter((part) => !events.includes(part)),
    ...(events.length > 0 ? [events.reduce(resumed)] : []),
  ];
  const reach = (run: Run): number => Math.max(-1, ...run.series.map(({ points }) => points.at(-1)?.step ?? -1));
  const isCurves = (run: Run): number => Number(run.format !== 'log' && reach(run) >= 0);
  const merged = files.sort((a, b) => isCurves(b) - isCurves(a) || reach(b) - reach(a)).reduce(absorb);
  return {
    ...merged,
    updatedAt: latest,
    aliases: [...new Set(parts.flatMap(({ aliases, source }) => (parts.length > 1 ? [...aliases, source] : aliases)))],
  };
}

function absorb(run: Run, other: Run): Run {
  const finalOf = (key: string): string | null => other.series.find((series) => series.key === key)?.final ?? null;
  // One file's `loss` is another's `train_loss`, but a result stands beside the curve of a like name.
  const isKnown = (series: Run['series'][number]): boolean => {
    const same = counterpart(series, other, run);
    return (
      same !== undefined &&
      (same.key === series.key || agree(series.points.at(-1)?.value ?? '', same.points.at(-1)?.value ?? ''))
    );
  };
  const fresh = other.series.filter((series) => !isKnown(series));
  const added = fresh.filter(({ points }) => points.length === 0 || other.axis === run.axis);
  return {
    ...run,
    state: run.state === 'unknown' || other.state === 'failed' ? other.state : run.state,
    failure: run.failure ?? other.failure,
    series: [...run.series.map((series) => ({ ...series, final: series.final ?? finalOf(series.key) })), ...added],
    offAxis: [
      ...new Set([
        ...(run.offAxis ?? []),
        ...fresh.filter((series) => !added.includes(series)).map(({ name }) => name),
      ]),
    ],
    params: { ...other.params, ...run.params },
    resources: { ...other.resources, ...run.resources },
    pace: run.pace.length > 0 || other.axis !== run.axis ? run.pace : other.pace,
    durationSeconds: run.durationSeconds ?? other.durationSeconds,
    parameterCount: run.parameterCount ?? other.parameterCount,
    commit: run.commit ?? other.commit,
    log: run.log ?? other.log,
  };
}
