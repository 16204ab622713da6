import { giveWayIfSlow } from '../../lib/async/give-way.ts';
import { newId } from '../../lib/ids.ts';
import type { Clock } from '../clock.ts';
import type { Db } from '../database/schema.ts';
import { FinalError, OutcomeUnknown, ToolError } from '../errors.ts';
import type { HookRunner } from '../hooks/hook-runner.ts';
import { AWAITING_SLACK, AwaitingSlack } from '../types/delivery.ts';
import type { Effect, ToolResult } from '../types/tool.ts';
import { messages } from '../wording/index.ts';
import { type ApprovalConfig, authorise } from './authorise.ts';
import { describeWait, refuseIfLocked, waitForRuns } from './held-locks.ts';
import type { ToolHost } from './host.ts';
import { withLock } from './locks.ts';
import { NotSent } from './mcp/failures.ts';
import { unknownOutcomeQuestion } from './questions.ts';
import { lockKey, ruleFor } from './rules.ts';
import type { CallScope, Ledger } from './scope.ts';
import { type PreparedCall, send } from './send.ts';
import { replayedFailure, storedFailure } from './tool-failure.ts';

export interface WriteDependencies {
  db: Db;
  clock: Clock;
  host: ToolHost;
  hooks: HookRunner;
  config(): ApprovalConfig;
}

const lastWrites = new WeakMap<CallScope, Promise<unknown>>();

/** A step's writes go one at a time, so that one under way is never taken for one whose outcome is unknown. */
export function writeInTurn(deps: WriteDependencies, scope: CallScope, call: PreparedCall): Promise<ToolResult> {
  const writing = (lastWrites.get(scope) ?? Promise.resolve()).then(() => write(deps, scope, call));
  lastWrites.set(
    scope,
    writing.catch(() => {}),
  );
  return writing;
}

async function write(
  { db, clock, host, hooks, config }: WriteDependencies,
  scope: CallScope,
  call: PreparedCall,
): Promise<ToolResult> {
  const { tool, args, watch } = call;
  const { ledger } = scope;
  if (!ledger) throw new FinalError(`${tool.name} writes or asks first, and only a workflow's step may write or ask.`);
  const earlier = await earlierResult(scope, ledger, call);
  if (earlier) return ledger.load(earlier);

  assertNotHeld(scope, host, call);
  const began = performance.now();
  const { lock } = ruleFor(tool.name, config().tools);
  const key = lock && lockKey(lock, args);
  // Nobody is asked to approve what a person's lock would stop.
  if (key) await refuseIfLocked(db, { ...scope.hookContext, now: clock.now() }, key);
  const approvedBy = await authorise(scope, ledger, call, config());
  await giveWayIfSlow(began);
  const make = async (lost?: AbortSignal): Promise<ToolResult> => {
    const { workflow, state } = ledger;
    const event = { tool: tool.name, risk: tool.risk, args, internal: tool.internal, workflow, state, approvedBy };
    await hooks.run('beforeWrite', { ...event, duringFreeze: call.options.duringFreeze, value: undefined }, scope);
    const signal = lost && scope.signal ? AbortSignal.any([scope.signal, lost]) : scope.signal;
    return makeEffect({ ...scope, signal }, ledger, call, approvedBy);
  };
  if (!key) return make();
  const party = { ...scope.hookContext, now: clock.now() };
  await waitForRuns(db, party, key);
  const onWait = async (taskId: string): Promise<void> => watch?.onProgress(await describeWait(db, party, key, taskId));
  const isAbandoned = (): boolean =>
    ledger.effects().some((effect) => effect.key === call.key && effect.status === 'started');
  const held = {
    workspace: scope.caller.workspace,
    taskId: scope.caller.traceId,
    key,
    signal: scope.signal,
    onWait,
    isAbandoned,
  };
  const makeInTurn = async (lost: AbortSignal): Promise<ToolResult> => {
    // A run may have taken the key while this call was getting its lease.
    await waitForRuns(db, party, key);
    return make(lost);
  };
  return ledger.waitFor(withLock(db, held, makeInTurn));
}

/** A misspelt rule leaves some tool unguarded, and nobody can tell which. */
function assertNotHeld(scope: CallScope, { holds }: ToolHost, { tool }: PreparedCall): void {
  const rules = holds.get(tool.name.split('.', 1)[0] ?? '');
  if (!rules || tool.risk === 'read' || tool.internal) return;
  scope.trace({ kind: 'request', name: 'stray-rule', outcome: 'hold', detail: { subject: tool.name } });
  throw new FinalError(messages(scope.hookContext.language).tools.rulesHold(tool.name, rules.join(', ')));
}

/** What an earlier try of this step left of the write. Null means that it is still to be made. */
async function earlierResult(
  scope: CallScope,
  ledger: Ledger,
  { tool, key }: PreparedCall,
): Promise<ToolResult | null> {
  const same = ledger.effects().find((effect) => effect.key === key);
  if (tool.repeatable) return same?.result?.outcome === 'failed' ? null : (same?.result ?? null);
  // A step that builds its arguments afresh must not slip past a call whose outcome is open.
  const effect = same ?? ledger.effects().find((other) => other.tool === tool.name && other.status === 'started');
  if (effect?.status === 'started') await resolveUnknown(scope, ledger, effect);
  if (effect?.result?.outcome !== 'failed') return effect?.result ?? null;
  // It may have changed things, so neither a state's retry nor the end of a wait sends it again.
  if (effect.result.retries === ledger.retries) throw replayedFailure(effect.result);
  return null;
}

async function makeEffect(
  scope: CallScope,
  ledger: Ledger,
  call: PreparedCall,
  approvedBy: string[],
): Promise<ToolResult> {
  const { tool, key, args, options } = call;
  const earlier = ledger.effects().find((effect) => effect.key === key);
  const mayHaveHappened = earlier?.status === 'started';
  const posts = tool.repeatable && tool.keepsLedger;
  const label = options.label ?? tool.name;
  const effect: Effect = earlier ?? {
    id: newId(),
    key,
    step: ledger.step,
    tool: tool.name,
    args,
    label,
    status: 'started',
    calls: 0,
    result: null,
  };
  Object.assign(effect, { args, status: 'started', calls: effect.calls + 1 });
  await ledger.begin(effect);

  // The config's waiver stands for an approval; one of Errand's own does not.
  const confirmed =
    tool.takesConfirm && (approvedBy.length > 0 || tool.needsApproval) ? { ...args, confirm: true } : args;
  try {
    const result = await send(
      scope,
      { ...call, args: confirmed },
      { idempotencyKey: effect.id, approvedBy: [...new Set([...approvedBy, ...(options.approvers ?? [])])] },
    );
    // Errand's own workflows read their writes' results from the ledger.
    const kept = tool.internal ? result : await ledger.store(result);
    await ledger.settle(Object.assign(effect, { status: 'done', result: kept }), { commitNow: !tool.repeatable });
    return result;
  } catch (error) {
    // The write is under way, so its effect stays open until the call is made again.
    if (posts && error instanceof ToolError && error.code === AWAITING_SLACK) throw new AwaitingSlack();
    // A repeat that was never sent says nothing about the call before it.
    if (error instanceof ToolError && !(error instanceof NotSent && mayHaveHappened)) {
      const changed = error.mayHaveChanged || (mayHaveHappened && !tool.internal && !posts);
      if (changed) effect.result = storedFailure(error, ledger.retries);
      await ledger.settle(Object.assign(effect, { status: 'failed' }), { commitNow: changed });
    } else if (error instanceof OutcomeUnknown && !tool.repeatable) {
      await resolveUnknown(scope, ledger, effect);
    }
    throw error;
  }
}

/** Has the person say what became of a write. After "Retry" it counts as failed, and is sent again. */
async function resolveUnknown(scope: CallScope, ledger: Ledger, effect: Effect): Promise<void> {
  const { choice } = ledger.answerTo({
    key: `unknown:${effect.key}:${effect.calls}`,
    kind: 'unknown_outcome',
    call: { tool: effect.tool, args: effect.args },
    question: unknownOutcomeQuestion(messages(scope.hookContext.language), effect),
  });
  const outcome = choice === 'happened' ? 'assumed' : 'skipped';
  const nothing = { output: null, text: '' };
  const settled: Pick<Effect, 'status' | 'result'> =
    choice === 'retry'
      ? { status: 'failed', result: { ...nothing, outcome: 'failed', code: null, retries: null } }
      : { status: outcome, result: { ...nothing, outcome } };
  await ledger.settle(Object.assign(effect, settled), { commitNow: false });
}
