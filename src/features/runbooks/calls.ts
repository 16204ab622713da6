import {
  type ApprovalRule,
  COMMAND_FAILED,
  hasCode,
  NOT_REPEATED,
  type Services,
  type StepContext,
  ToolError,
  type ToolResult,
} from '../../index.ts';
import { fillText } from '../../lib/text/placeholders.ts';
import type { RunbookCall } from './definition.ts';
import { argumentsFor } from './params.ts';
import type { Planned } from './plan.ts';
import { valueReader } from './results.ts';

/** `values` holds the parameters, and the results that are still to be read. */
export interface RunSoFar extends Planned {
  approvedBy: string[];
  /** Those who approved a step midway. */
  approvedMidway?: string[];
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

export type RunServices = Pick<Services, 'db' | 'clock' | 'host' | 'config' | 'access'>;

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
    return await task.call(tool, args, {
      label,
      allowExitCodes,
      shown: true,
      approvers: approversIn(run),
      duringFreeze: run.runbook.duringFreeze,
    });
  } catch (error) {
    const made = tries?.retries === task.retries ? tries.made + 1 : 1;
    const mayPass =
      error instanceof ToolError && !['bad_arguments', 'bad_argument', NOT_REPEATED].includes(error.code ?? '');
    // A write that was cut off, as by its time-out, may have got anywhere.
    const wasCutOff = hasCode(error, COMMAND_FAILED) && Boolean(error.output?.signal ?? error.output?.timeoutSeconds);
    if (!retry || !mayPass || (wasCutOff && services.host.known(tool)?.risk !== 'read') || made >= retry.attempts)
      throw error;
    return { again: { made, retries: task.retries }, at: secondsOn(services, retry.seconds) };
  }
}

export function secondsOn({ clock }: RunServices, seconds: number): Date {
  return new Date(clock.now().getTime() + seconds * 1000);
}

export function approversIn({ approvedBy, approvedMidway = [] }: RunSoFar): string[] {
  return [...new Set([...approvedBy, ...approvedMidway])];
}

/** Whether enough of those who approved the run still may. A rota's hand-over takes no approval back. */
export async function isStillApproved(
  { access }: RunServices,
  task: StepContext,
  { approvedBy }: RunSoFar,
  { by, count = 1 }: ApprovalRule,
): Promise<boolean> {
  const named = by && !by.some((name) => name.includes(':')) ? await task.peopleIn(by) : approvedBy;
  const roles = await Promise.all(
    approvedBy
      .filter((id) => named.includes(id))
      .map((person) => access.roleOf({ workspace: task.person.workspace, person })),
  );
  return roles.filter(Boolean).length >= count;
}
