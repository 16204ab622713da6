import { SetupError } from '../../lib/errors.ts';
import { intoRounds, planPass, type Rehearsed } from './plan.ts';
import type { Fault, Target } from './play.ts';
import type { Progress } from './progress.ts';
import { type Outcome, playRound, type RoundOptions } from './round.ts';
import type { Scenario } from './scenario.ts';

/** A sample draws other points each time, so a draw that all missed says little about the next. */
const MAX_IN_VAIN = 4;

export interface DrillOptions extends RoundOptions {
  scenarios: Scenario[];
  faults: Fault[];
  /** Only the points whose names hold this. */
  at: string;
  /** How many runs a fault must strike. By default, each fault at each point once. */
  tasks: number | undefined;
  seed: number;
  /** Rounds under way at once. */
  parallel: number;
  progress: Progress;
}

/** Rehearses each scenario to learn its points, then plays it again for each fault and point. */
export async function runDrill(options: DrillOptions): Promise<Outcome[]> {
  const { faults, seed, tasks, progress } = options;
  const all: Outcome[] = [];

  async function play(targets: Target[]): Promise<Outcome[]> {
    const from = all.length;
    const rounds = intoRounds(targets);
    const failed = new AbortController();
    const signal = AbortSignal.any([options.signal, failed.signal]);
    progress.plan(targets.length);
    const worker = async (): Promise<void> => {
      for (let round = rounds.shift(); round && !signal.aborted; round = rounds.shift()) {
        const outcomes = await playRound(round, { ...options, signal }, () => progress.played());
        all.push(...outcomes);
        progress.judged(outcomes);
      }
    };
    // The other rounds get to clear their stages away before a failure is passed on.
    await Promise.all(Array.from({ length: options.parallel }, () => worker().catch((error) => failed.abort(error))));
    signal.throwIfAborted();
    return all.slice(from);
  }

  const rehearsals = await play(options.scenarios.map((scenario) => ({ scenario, aim: null })));
  if (rehearsals.some(({ findings }) => findings.length > 0)) return all;
  const rehearsed = rehearsals.map((outcome) => learnFrom(outcome, options.at));
  let pass = 0;
  const queue = planPass(rehearsed, faults, seed, pass);
  if (queue.length === 0) throw new SetupError('None of these faults applies at any of these points.');

  // A point can be missed, as when a card is posted only if its task is slow. That is made up for while it helps.
  for (let left = tasks ?? queue.length, inVain = 0; left > 0 && inVain < (tasks ? MAX_IN_VAIN : 1); ) {
    while (queue.length < left) queue.push(...planPass(rehearsed, faults, seed, ++pass));
    const outcomes = await play(queue.splice(0, left));
    const missed = outcomes.filter(({ struck }) => !struck).map(({ target }) => target);
    if (tasks === undefined) queue.push(...missed);
    left = missed.length;
    inVain = missed.length < outcomes.length ? 0 : inVain + 1;
  }
  return all;
}

/** A write that the scenario does not list is expected as often as it was made here. */
function learnFrom({ target: { scenario }, spots, effects }: Outcome, at: string): Rehearsed {
  const unlisted = [...effects].filter(([tool]) => !scenario.writes.some((write) => write.tool === tool));
  return {
    scenario: { ...scenario, writes: [...scenario.writes, ...unlisted.map(([tool, times]) => ({ tool, times }))] },
    spots: spots.filter(({ label }) => label.includes(at)),
  };
}
