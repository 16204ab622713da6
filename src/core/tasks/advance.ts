import { withDeadline } from '../../lib/async/deadline.ts';
import { messageOf } from '../../lib/errors.ts';
import { FinalError, NotApproved, Postponed, Refusal, ToolError } from '../errors.ts';
import type { Person } from '../types/person.ts';
import type { Origin } from '../types/request.ts';
import { SlackBusy } from '../types/slack-busy.ts';
import type { Result } from '../types/task.ts';
import { textView } from '../types/view.ts';
import type { Outcome, State, Workflow } from '../types/workflow.ts';
import { type Instead, inLanguage } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';
import { type Conclusion, conclude } from './conclude.ts';
import { removeStream, statusUpdates } from './conversation.ts';
import { beginConversation } from './converse.ts';
import { isPublic, routeFor } from './route.ts';
import type { Runtime } from './runtime.ts';
import { readingScope, StepScope } from './step-scope.ts';
import type { TaskRun } from './task-run.ts';
import { turnAway } from './turn-away.ts';
import { stillAwaited } from './wait-for-delivery.ts';
import { keepOrder, waitForSlack, wakeEarly } from './wait-for-slack.ts';

const MAX_STEPS = 1000;
const DEFAULT_TIMEOUT_SECONDS = 900;
/** For finding out the person's role, and deciding the request. */
const PREPARING_RETRY = { attempts: 7, seconds: 1 };

type AnyState = State<unknown, Record<string, unknown>>;

/** Runs a task's steps until it has to wait, or ends. */
export async function advance(runtime: Runtime, run: TaskRun, stopping: () => boolean): Promise<void> {
  let person: Person | null = null;
  let conclusion: Conclusion;
  try {
    person = await runtime.access.identify(run.task.request);
    await keepOrder(runtime, run.task);
    conclusion = person.rights
      ? await runSteps(runtime, run, person, stopping)
      : turnAway(run, person, runtime.workflows);
  } catch (error) {
    conclusion = await afterError(runtime, run, person, error, PREPARING_RETRY);
  }
  // For someone with no role, the ending runs no hook and draws no screen.
  await conclude(runtime, run, person?.rights ? person : null, conclusion);
  void wakeEarly(runtime, run);
}

async function runSteps(runtime: Runtime, run: TaskRun, person: Person, stopping: () => boolean): Promise<Conclusion> {
  const workflow = await prepare(runtime, run, person);
  if (!workflow) return { kind: 'end', status: 'done' };
  await beginConversation(runtime, run, workflow);
  while (!stopping()) {
    const conclusion = await runStep(runtime, run, workflow, person);
    if (conclusion) return conclusion;
  }
  return { kind: 'hand_over' };
}

/** Decides the request if that is still to do. Null means that it needs no answer. */
async function prepare(runtime: Runtime, run: TaskRun, person: Person): Promise<Workflow | null> {
  const { task } = run;
  const { checkpoint } = task;
  if (!task.decision) {
    task.decision = await runtime.router.decide(task, person, (work) => run.waitFor(work));
    const { input: _inTaskRow, ...detail } = task.decision;
    run.trace({ kind: 'decision', name: detail.intent, outcome: detail.workflow ?? 'ignored', detail });
    checkpoint.language = detail.language;
    // Whatever Errand sends by itself comes in the language last used. A schedule's words are old ones.
    if (detail.language !== person.language && detail.workflow && !task.request.origin.timer)
      await runtime.people.rememberLanguage(task, detail.language);
    if (!checkpoint.shown) checkpoint.route = routeFor(task.id, task.request, detail.audience);
  }
  const { workflow: name, input } = task.decision;
  if (name === null) return null;
  const t = messages(checkpoint.language).task;
  const workflow = runtime.workflows.get(name);
  if (!workflow) {
    run.log.warn({ workflow: name }, 'a request names a workflow that there is not');
    throw new Refusal(t.noSuchWorkflow(name));
  }
  if (checkpoint.state !== null) {
    if (workflow.version !== task.workflowVersion) throw new Refusal(t.upgraded(checkpoint.title));
    const { fallback, fallsBack } = checkpoint;
    if (fallback && fallsBack) enter(run, workflow, fallback.next, fallback.data, runtime.clock.now());
    return workflow;
  }
  checkpoint.title = inLanguage(workflow.title, checkpoint.language);
  if (workflow.transferable && isPublic(task.request, checkpoint.route)) checkpoint.transferable = true;
  const checked = workflow.input?.safeParse(input);
  if (checked?.error) throw new Refusal(t.badInput(checked.error.issues[0]?.message ?? ''));
  const scope = readingScope(runtime, run, person, runtime.clock.now());
  const data = await runtime.hooks.run('beforeTask', { workflow: name, value: checked ? checked.data : input }, scope);
  task.workflowVersion = workflow.version;
  enter(run, workflow, workflow.start, data, runtime.clock.now());
  if (run.showProgress()) await run.commit({ status: 'running' });
  return workflow;
}

/** Null means that the next step can run at once. */
async function runStep(runtime: Runtime, run: TaskRun, workflow: Workflow, person: Person): Promise<Conclusion | null> {
  const { checkpoint } = run.task;
  const { step } = run;
  if (!step) throw new FinalError('The checkpoint has no current step.');
  const state = stateOf(workflow, step.state);
  const awaiting = await stillAwaited(runtime, run, step);
  if (awaiting) return { kind: 'delivery', awaiting };
  const scope = new StepScope(runtime, run, step, person);
  const began = performance.now();
  const stop = (outcome: string): void => {
    scope.close();
    const ms = performance.now() - began;
    step.ms += Math.round(ms);
    run.trace({ kind: 'step', name: step.state, outcome, ms });
  };
  step.status = 'running';

  let outcome: Outcome<Record<string, unknown>>;
  try {
    outcome = await tryStep(runtime, run, workflow, scope).finally(() => scope.speech.close());
    if ('next' in outcome) stateOf(workflow, outcome.next);
    if ('instead' in outcome && run.effects.length + run.asks.length > 0)
      throw new FinalError('A task that has written or asked cannot go to another workflow.');
    if (checkpoint.steps.length >= MAX_STEPS)
      throw new FinalError(messages(checkpoint.language).task.endless(MAX_STEPS));
  } catch (error) {
    const { pending } = scope.ledger;
    const { awaited } = scope.sends;
    const waits = pending || awaited || error instanceof SlackBusy || error instanceof Postponed;
    stop(waits ? 'waiting' : error instanceof Refusal ? 'declined' : 'failed');
    if (awaited) {
      await scope.checkOutput(null);
      return { kind: 'delivery', awaiting: scope.sends.suspend(awaited) };
    }
    if (pending) return { kind: 'ask', ask: await scope.checkAsk(pending.ask), expiryMs: pending.expiryMs };
    scope.sends.fail();
    return afterError(runtime, run, person, error, state.retry);
  }
  stop('done');
  if ('instead' in outcome) return leaveTo(runtime, run, outcome.instead);
  const skipped = run.effects.some((effect) => effect.step === scope.ledger.step && effect.status === 'skipped');
  step.status = 'next' in outcome && outcome.failed ? 'failed' : skipped ? 'stopped' : 'done';
  run.task.recoveries = 0;
  const hasOutput = scope.succeed('done' in outcome);

  if ('done' in outcome) {
    run.concluding = true;
    checkpoint.result = toResult(outcome.done);
    checkpoint.data = null;
    checkpoint.fallback = undefined;
    checkpoint.unmade = undefined;
    return { kind: 'end', status: checkpoint.result?.calledOff ? 'cancelled' : 'done' };
  }
  const now = runtime.clock.now();
  const later = outcome.at && outcome.at > now ? outcome.at : null;
  run.concluding = later !== null;
  enter(run, workflow, outcome.next, outcome.data, later ?? now, outcome.label);
  checkpoint.unmade = outcome.unmade?.length
    ? { step: checkpoint.steps.length - 1, labels: outcome.unmade }
    : undefined;
  if (outcome.ahead) checkpoint.ahead = outcome.ahead;
  if (outcome.ahead?.length && checkpoint.conversation) checkpoint.conversation.planned = true;
  if (later) return { kind: 'sleep', until: later };
  if (run.showProgress() || hasOutput || !state.repeatable) await run.commit({ status: 'running' });
  return null;
}

/** The task is decided anew, and queued again. */
function leaveTo(
  { workflows, clock }: Runtime,
  run: TaskRun,
  { workflow: name, input, audience: wanted, note }: Instead,
): Conclusion {
  const { task } = run;
  const { checkpoint, request } = task;
  const { audience: usual = 'private', tools = [], risk = 'destructive' } = workflows.get(name) ?? {};
  const audience = wanted ?? usual;
  run.concluding = true;
  if (note) checkpoint.notes.push(run.redacted(note));
  if (checkpoint.shown && audience === 'private' && isPublic(request, checkpoint.route)) {
    // Its card is in the channel already, and a card never moves.
    const origin: Origin = { via: 'task', channel: null, direct: true, scopes: request.origin.scopes };
    run.start({
      ...request,
      key: `task:${task.id}.instead`,
      receivedAt: clock.now().toISOString(),
      origin,
      body: { kind: 'run', workflow: name, input },
    });
    checkpoint.result = { view: textView(messages(checkpoint.language).task.goesOnDirect) };
    return { kind: 'end', status: 'done' };
  }
  run.send(...statusUpdates(task), ...removeStream(task));
  task.decision = {
    intent: name,
    workflow: name,
    input,
    audience,
    language: checkpoint.language,
    agent: null,
    model: null,
    skills: [],
    tools,
    risk,
  };
  run.trace({ kind: 'decision', name, outcome: name });
  const route = checkpoint.shown ? checkpoint.route : routeFor(task.id, request, audience);
  Object.assign(checkpoint, {
    route,
    state: null,
    data: null,
    steps: [],
    ahead: undefined,
    unmade: undefined,
    conversation: undefined,
    readOutside: undefined,
  });
  return { kind: 'hand_over' };
}

async function tryStep(
  runtime: Runtime,
  run: TaskRun,
  workflow: Workflow,
  scope: StepScope,
): Promise<Outcome<Record<string, unknown>>> {
  const { state: name, data, language } = run.task.checkpoint;
  const state = stateOf(workflow, name ?? '');
  const at = { workflow: workflow.name, state: name ?? '' };
  const seconds = state.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  // Through JSON, so that the step sees the same data now as after a restart, and cannot alter the checkpoint.
  const value = await runtime.hooks.run('beforeStep', { ...at, value: JSON.parse(JSON.stringify(data)) }, scope.calls);
  const late = (): Error => new Error(messages(language).task.timedOut(seconds));
  const work = async (): Promise<Outcome<Record<string, unknown>>> => {
    const returned = await state.run(scope.context, value);
    await scope.settled();
    return returned;
  };
  const outcome = await withDeadline(work(), seconds * 1000, late);
  if (scope.ledger.pending || scope.sends.awaited) throw new Error('The step is waiting for an answer.');
  scope.ledger.assertNothingRefused();
  if (typeof outcome !== 'object' || !outcome || !('next' in outcome || 'done' in outcome || 'instead' in outcome)) {
    throw new FinalError(`The state "${name}" must return { next, data } or { done }.`);
  }
  if ('next' in outcome && outcome.at && Number.isNaN(outcome.at.getTime?.() ?? Number.NaN))
    throw new FinalError(`In the state "${name}", "at" must be a Date.`);
  const final = (await runtime.hooks.run('afterStep', { ...at, value: outcome }, scope.calls)) as typeof outcome;
  const result = await scope.checkOutput('done' in final ? toResult(final.done) : null);
  return result ? { done: result } : final;
}

async function afterError(
  runtime: Runtime,
  run: TaskRun,
  person: Person | null,
  error: unknown,
  retry: AnyState['retry'],
): Promise<Conclusion> {
  if (run.broken) throw run.broken;
  if (error instanceof SlackBusy) return waitForSlack(runtime, run, error);
  if (error instanceof Postponed) return { kind: 'postponed', label: run.redacted(error.message) };
  if (error instanceof Refusal) return { kind: 'end', status: 'declined', cause: error.message };
  if (error instanceof NotApproved)
    return { kind: 'end', status: error.reason === 'expired' ? 'expired' : 'cancelled' };

  const { checkpoint, decision } = run.task;
  const cause = messageOf(error);
  run.log.warn({ state: checkpoint.state, err: error }, 'a step failed');
  if (person) {
    const event = { workflow: decision?.workflow ?? '', state: checkpoint.state ?? '', cause, value: undefined };
    // A hook's own failure is traced and alerted; the first error remains the cause.
    await runtime.hooks.run('onError', event, readingScope(runtime, run, person, runtime.clock.now())).catch(() => {});
  }
  checkpoint.tries += 1;
  const final = error instanceof FinalError || (error instanceof ToolError && !error.safeToRepeat);
  if (final || !retry || checkpoint.tries >= retry.attempts) return { kind: 'end', status: 'failed', cause };
  const waitMs = (retry.seconds ?? 1) * 1000 * 2 ** (checkpoint.tries - 1);
  return { kind: 'sleep', until: new Date(runtime.clock.now().getTime() + waitMs), attempts: retry.attempts };
}

function enter(run: TaskRun, workflow: Workflow, state: string, data: unknown, at: Date, named?: string): void {
  const { checkpoint } = run.task;
  const label = named ?? inLanguage(stateOf(workflow, state).label, checkpoint.language);
  const continues = (named !== undefined && named === run.step?.label) || undefined;
  checkpoint.steps.push({ state, label, continues, status: 'running', startedAt: at.toISOString(), ms: 0 });
  const fallback = stateOf(workflow, state).fallback?.(data, checkpoint.language) ?? undefined;
  Object.assign(checkpoint, {
    state,
    data: data ?? null,
    tries: 0,
    fallback,
    fallsBack: undefined,
    slackWait: undefined,
    postponed: undefined,
  });
}

function stateOf(workflow: Workflow, name: string): AnyState {
  const state = workflow.states[name];
  if (!state) throw new FinalError(`The workflow ${workflow.name} has no state "${name}".`);
  return state;
}

function toResult(done: Result | string | null): Result | null {
  return typeof done === 'string' ? { view: textView(done) } : done;
}
