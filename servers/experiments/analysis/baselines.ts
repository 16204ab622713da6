import { datasetOf } from '../conditions.ts';
import { isTrainingLoss, natureOf } from '../contract/metrics.ts';
import type { ExperimentsConfig } from '../contract/settings.ts';
import type { ReportedRun } from '../contract/tools.ts';
import { isUpload, type Run, type Series } from '../run.ts';
import { counterpart } from './compare.ts';
import { bestBy, fit, named } from './lookup.ts';

const DEFAULT_NAME = 'baseline';
const SAYS_BASELINE = /(?<![a-z])baseline(?![a-z])|基线/i;

export interface BaselineRequest {
  baseline?: string;
  usualBaseline?: string;
  /** The caller picked the runs too, so they are to be compared however unlike they are. */
  picksRuns: boolean;
}

export interface Choice {
  /** It may be the run itself. */
  baseline: Run | undefined;
  /** Those with as good a claim to the name. */
  rivals: Run[];
  uncompared?: ReportedRun['uncompared'];
}

/** Picks each run's baseline: the one that was asked for, or else one among its own uploads or project. */
export class Baselines {
  /** A baseline that was named, and that no run answers to. */
  missing: string | null = null;
  readonly #known: Run[];
  readonly #config: ExperimentsConfig;
  readonly #request: BaselineRequest;
  readonly #candidates = new Map<string | undefined, Run[]>();

  constructor(known: Run[], config: ExperimentsConfig, request: BaselineRequest) {
    this.#known = known;
    this.#config = config;
    this.#request = request;
  }

  of(run: Run): Choice {
    if (run.isSummedUp) return { baseline: undefined, rivals: [], uncompared: 'summed_up' };
    const like = (name: string | undefined): Run[] => underSameConditions(run, this.#called(name));
    const baseline = this.#pick(run, like);
    if (!baseline) {
      const isUnmatched = this.#pick(run, (name) => this.#called(name)) !== undefined;
      return { baseline, rivals: [], ...(isUnmatched && { uncompared: 'unmatched' }) };
    }
    const name = this.#nameFor(run);
    const called = like(name).includes(baseline) ? name : undefined;
    const isExact = (one: Run): boolean => fit(one, called ?? DEFAULT_NAME) > 1;
    // A row in a table of results and a log of just that name are one run, told twice.
    const isRival = (other: Run): boolean =>
      other !== baseline &&
      other !== run &&
      areTogether(baseline, other) &&
      datasetOf(other) === datasetOf(baseline) &&
      (!isExact(baseline) || (isExact(other) && other.format === baseline.format));
    return { baseline, rivals: like(called).filter(isRival) };
  }

  #ofProject(run: Run): string | undefined {
    return new Map(Object.entries(this.#config.baselines)).get(run.project ?? '');
  }

  #nameFor(run: Run): string | undefined {
    return this.#request.baseline ?? this.#request.usualBaseline ?? this.#ofProject(run) ?? this.#config.baseline;
  }

  #pick(run: Run, runsCalled: (name: string | undefined) => Run[]): Run | undefined {
    const { baseline: asked, picksRuns } = this.#request;
    const name = this.#nameFor(run);
    const candidates = runsCalled(name);
    if (asked) return nearest(run, candidates, asked) ?? (picksRuns ? bestOf(run, candidates, asked) : undefined);
    // A project's own setting may point to another project.
    if (name && name === this.#ofProject(run)) return nearest(run, candidates, name);
    const among = (runs: Run[], called = DEFAULT_NAME): Run | undefined =>
      nearest(
        run,
        runs.filter((other) => areTogether(run, other)),
        called,
      );
    const sentEarlier = candidates.filter((other) => isUpload(run) && isUpload(other) && haveSameScores(run, other));
    return (
      among(candidates, name) ??
      // The usual name is about other work, and says nothing against a baseline that was sent along.
      (isUpload(run) ? among(runsCalled(undefined)) : undefined) ??
      nearest(run, sentEarlier, name ?? DEFAULT_NAME)
    );
  }

  #called(name: string | undefined): Run[] {
    const isDefault = name === undefined || name === DEFAULT_NAME;
    const found = this.#candidates.get(name) ?? [
      ...new Set([
        ...named(this.#known, name ?? DEFAULT_NAME),
        ...(isDefault ? this.#known.filter((run) => SAYS_BASELINE.test(run.name)) : []),
      ]),
    ];
    this.#candidates.set(name, found);
    if (name && found.length === 0) this.missing = name;
    return found;
  }
}

function areTogether(run: Run, other: Run): boolean {
  return isUpload(run) === isUpload(other) && run.project === other.project && run.group === other.group;
}

/** Files of two messages are about one piece of work only if they measure just the same, and more than a loss. */
function haveSameScores(run: Run, other: Run): boolean {
  const quality = ({ series }: Run): Series[] => series.filter(({ key }) => natureOf(key).kind === 'quality');
  const covers = (a: Run, b: Run): boolean => quality(a).every((series) => counterpart(series, a, b));
  return quality(run).some(({ key }) => natureOf(key).direction === 'up') && covers(run, other) && covers(other, run);
}

function nearest(run: Run, candidates: Run[], name: string): Run | undefined {
  const dataset = datasetOf(run);
  const datasets = candidates.flatMap((candidate) => datasetOf(candidate) ?? []);
  if (dataset && datasets.length > 0 && !datasets.includes(dataset)) return undefined;
  const isAlike = (other: Run): boolean => {
    const shared = other.series.filter((series) => counterpart(series, other, run));
    if (areTogether(run, other)) return shared.length > 0 || run.series.length === 0 || run.format === other.format;
    // Every model has a loss, so that alone does not make two projects comparable.
    return shared.some(({ key }) => !isTrainingLoss(key)) || shared.length === other.series.length;
  };
  return bestOf(run, candidates.filter(isAlike), name);
}

function bestOf(run: Run, candidates: Run[], name: string): Run | undefined {
  const isInFile = (other: Run): boolean => other.source === run.source && other.updatedAt === run.updatedAt;
  const hasNeighbour = candidates.some((other) => other !== run && isInFile(other));
  return bestBy(candidates, (other) => [
    hasNeighbour && isInFile(other),
    areTogether(run, other),
    isUpload(other) === isUpload(run),
    fit(other, name) > 1,
    datasetOf(other) === datasetOf(run),
    other.format === run.format,
    fit(other, name),
    other.state === 'finished',
    -other.name.length,
  ]);
}

/** Of a baseline that was run under several conditions, only the run under the same ones will do. */
function underSameConditions(run: Run, candidates: Run[]): Run[] {
  if (run.conditions && candidates.includes(run)) return [run];
  const dataset = datasetOf(run);
  const onSameData = candidates.filter((other) => {
    if (other.isSummedUp) return false;
    if (!run.conditions && !other.conditions) return true;
    return dataset === undefined || (datasetOf(other) ?? dataset) === dataset;
  });
  const siblings = Map.groupBy(onSameData, ({ source, aliases }) => `${source}\n${aliases[0]}`);
  return onSameData.filter(
    ({ conditions = {}, source, aliases }) =>
      Object.entries(conditions).every(([name, value]) => run.params[name] === value) ||
      siblings.get(`${source}\n${aliases[0]}`)?.length === 1,
  );
}
