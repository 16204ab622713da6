import { giveWay } from '../../../src/lib/async/give-way.ts';
import type { Comparison, Finding, ReadProblem } from '../contract/experiment.ts';
import type { ExperimentsConfig } from '../contract/settings.ts';
import { problemOf } from '../read/index.ts';
import type { Run } from '../run.ts';
import { compare } from './compare.ts';
import { findingsOf } from './findings.ts';
import { baselineFor, named } from './lookup.ts';
import type { Measures } from './measures.ts';

const USUAL_BASELINE = 'baseline';

export interface Examined {
  run: Run;
  /** The run itself, if it is the baseline. */
  baseline: Run | null;
  comparison: Comparison | null;
  findings: Finding[];
}

/** Sets runs against their baselines, fetching each at most once. */
export class Examiner {
  readonly problems: ReadProblem[] = [];
  /** A baseline that was named, and that no run answers to. */
  missingBaseline: string | null = null;
  readonly #known: Run[];
  readonly #measures: Measures;
  readonly #baselineName: (run: Run) => string | undefined;
  readonly #candidates = new Map<string, Run[]>();
  readonly #fetched = new Map<Run, Promise<Run>>();

  constructor(known: Run[], measures: Measures, config: ExperimentsConfig, asked: string | undefined) {
    const ofProject = new Map(Object.entries(config.baselines));
    this.#known = known;
    this.#measures = measures;
    this.#baselineName = (run) => asked ?? ofProject.get(run.project ?? '') ?? config.baseline;
  }

  async examine(listed: Run): Promise<Examined> {
    const given = this.#baselineName(listed);
    const name = given ?? USUAL_BASELINE;
    const candidates = this.#candidates.get(name) ?? named(this.#known, name);
    this.#candidates.set(name, candidates);
    if (given && candidates.length === 0) this.missingBaseline = given;
    const chosen = baselineFor(listed, candidates, name);
    const run = await this.#whole(listed);
    const baseline = chosen ? await this.#whole(chosen) : null;
    await giveWay();
    const comparison = baseline && baseline !== run ? compare(run, baseline, this.#measures) : null;
    return { run, baseline, comparison, findings: findingsOf(run, comparison, this.#measures) };
  }

  /** A run whose history cannot be fetched is still reported, by its last values. */
  #whole(run: Run): Promise<Run> {
    const fetched =
      this.#fetched.get(run) ??
      (run.fetchWhole?.() ?? Promise.resolve(run)).catch((error: unknown) => {
        this.problems.push(problemOf(run.name, error));
        return run;
      });
    this.#fetched.set(run, fetched);
    return fetched;
  }
}
