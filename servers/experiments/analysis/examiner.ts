import { giveWay } from '../../../src/lib/async/give-way.ts';
import type { Comparison, Finding, ReadProblem } from '../contract/experiment.ts';
import { problemOf } from '../read/index.ts';
import type { Run } from '../run.ts';
import type { Baselines, Choice } from './baselines.ts';
import { compare } from './compare.ts';
import { findingsOf } from './findings.ts';
import type { Measures } from './measures.ts';

const MAX_RIVALS = 10;

export interface Examined {
  run: Run;
  /** The run itself, if it is the baseline. */
  baseline: Run | null;
  comparison: Comparison | null;
  uncompared: Choice['uncompared'];
  findings: Finding[];
}

/** Sets runs against their baselines, fetching each at most once. */
export class Examiner {
  readonly problems: ReadProblem[] = [];
  readonly #measures: Measures;
  readonly #baselines: Baselines;
  readonly #fetched = new Map<Run, Promise<Run>>();

  constructor(measures: Measures, baselines: Baselines) {
    this.#measures = measures;
    this.#baselines = baselines;
  }

  async examine(listed: Run): Promise<Examined> {
    const { baseline: chosen, rivals, uncompared } = this.#baselines.of(listed);
    const run = await this.#whole(listed);
    const baseline = chosen ? await this.#whole(chosen) : null;
    await giveWay();
    const comparison = baseline && baseline !== run ? compare(run, baseline, this.#measures) : null;
    if (comparison && rivals.length > 0)
      comparison.otherBaselines = rivals.slice(0, MAX_RIVALS).map(({ name }) => name);
    return { run, baseline, comparison, uncompared, findings: findingsOf(run, comparison, this.#measures) };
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
