import { NOT_REPEATED, type Services, type StepContext, ToolError, type ToolResult } from '../../index.ts';
import { fillText } from '../../lib/text/placeholders.ts';
import type { RunbookCall } from './definition.ts';
import { argumentsFor } from './params.ts';
import type { Planned } from './plan.ts';
import { valueReader } from './results.ts';

/** `values` holds the parameters, and the results that are still to be read. */
export interface RunSoFar extends Planned {
  approvedBy: string[];
  /** The steps that have finished, by their place in the runbook. */
  finished: number[];
  /** The names of those whose outcome nobody knew, and which a person chose to skip. */
  skipped: string[];
  /** The task's `retries` when it took its lock. A task loses its lock when it stops. */
  lockedAt?: number;
}

/** The tries of one call. A person's Retry begins them anew. */
export interface Tries {
  made: number;
  retries: number;
}

export type RunServices = Pick<Services, 'db' | 'clock' | 'host' | 'config'>;

export function stepName({ runbook, values }: Planned, index: number): string {
  return fillText(runbook.steps[index]?.name ?? '', (name) =>
    typeof values[name] === 'object' ? '…' : (values[name] ?? '…'),
  );
}

export function lockOf({ runbook, values }: Planned): string {
  return fillText(runbook.lock ?? '', (name) => values[name]);
}

export async function holdingLock(task: StepContext, run: RunSoFar): Promise<RunSoFar> {
  if (!run.runbook.lock || run.lockedAt === task.retries) return run;
  await task.lock(lockOf(run));
  return { ...run, lockedAt: task.retries };
}

/** Only a call that is known to have failed is tried again. One whose outcome is unknown goes to a person. */
export async function tryCall(
  services: RunServices,
  task: StepContext,
  { run, call, label, tries }: { run: RunSoFar; call: RunbookCall; label: string; tries?: Tries },
): Promise<ToolResult | { again: Tries; at: Date }> {
  const { tool, retry, allowExitCodes } = call;
  const args = argumentsFor(call, services.host.known(tool), valueReader(run.values, task.language, true));
  try {
    return await task.call(tool, args, { label, allowExitCodes, shown: true, duringFreeze: run.runbook.duringFreeze });
  } catch (error) {
    const made = tries?.retries === task.retries ? tries.made + 1 : 1;
    const mayPass =
      error instanceof ToolError && !['bad_arguments', 'bad_argument', NOT_REPEATED].includes(error.code ?? '');
    if (!retry || !mayPass || made >= retry.attempts) throw error;
    return { again: { made, retries: task.retries }, at: secondsOn(services, retry.seconds) };
  }
}

export function secondsOn({ clock }: RunServices, seconds: number): Date {
  return new Date(clock.now().getTime() + seconds * 1000);
}
