// The two ways to write a workflow. The short form is turned into states, so the engine knows only those.
import { FinalError } from '../errors.ts';
import type { Result } from '../types/task.ts';
import type { Outcome, State, StepContext, Workflow } from '../types/workflow.ts';

export interface Task extends StepContext {
  /**
   * Runs `work` once, as a line of the card, and no sooner than `at`. What it returns must survive JSON. If it throws,
   * the task fails there, and Retry goes on from there.
   */
  step<Value>(name: string, work: () => Value | Promise<Value>, options?: { at?: Date }): Promise<Value>;
}

type Ending = Result | string | null;

export interface ShortWorkflow<Input>
  extends Omit<Workflow, 'start' | 'states'>,
    Partial<Omit<State<unknown, unknown>, 'run' | 'fallback'>> {
  /** The name under which its first step is stored. A workflow that once had one state gives that state's name. */
  start?: string;
  /** Runs from its top for each step, and finished steps give what they gave before. Returns the task's answer. */
  run(task: Task, input: Input): Ending | Promise<Ending>;
}

/** What is stored between two steps. */
interface Progress {
  input: unknown;
  finished: { name: string; value?: unknown }[];
}

type States = { start: unknown; step: Progress };

/** These are recorded under the step that is running, so a later step's run would make them again. */
const STEP_ONLY = [
  'call',
  'ask',
  'approve',
  'withdraw',
  'say',
  'post',
  'postTo',
  'tell',
  'start',
  'delivered',
] as const;

export function defineWorkflow<Given>(workflow: Workflow<Given>): Workflow;
export function defineWorkflow<Input = { text: string }>(workflow: ShortWorkflow<Input>): Workflow;
export function defineWorkflow(workflow: Workflow | ShortWorkflow<unknown>): Workflow {
  if ('states' in workflow || !('run' in workflow)) return workflow;
  const { run, start = 'start', label, repeatable, retry, timeoutSeconds, ...declared } = workflow;
  if (typeof run !== 'function') throw new TypeError(`in the workflow "${declared.name}", run: must be a function`);
  const common = { label: label ?? declared.title, repeatable, retry, timeoutSeconds };
  const states: Workflow<States>['states'] = {
    start: { ...common, run: (task, input) => runNextStep(run, task, { input, finished: [] }, true) },
    step: { ...common, run: (task, progress) => runNextStep(run, task, progress, false) },
  };
  return { ...declared, start, states: { [start]: states.start, step: states.step } } as unknown as Workflow;
}

/**
 * Replays the finished steps, runs one more, and stops the function where it reaches the one after. It is stopped by a
 * promise that never settles, so no `catch` of its own can take a wait or a failure for its to handle.
 */
function runNextStep(
  run: ShortWorkflow<unknown>['run'],
  context: StepContext,
  { input, finished }: Progress,
  isFirstRun: boolean,
): Promise<Outcome<States>> {
  const outcome = Promise.withResolvers<Outcome<States>>();
  const stop = <Value>(): Promise<Value> => new Promise(() => {});
  const fail = <Value>(error: unknown): Promise<Value> => {
    outcome.reject(error);
    return stop();
  };
  const next = finished.length;
  let reached = 0;
  let running: Promise<unknown> | undefined;
  let isInStep = false;
  let usedOutside: string | undefined;
  const outside = (name: string): FinalError =>
    new FinalError(`task.${name} is used outside task.step. In a workflow that has steps, put it in one.`);

  async function step<Value>(
    name: string,
    work: () => Value | Promise<Value>,
    { at }: { at?: Date } = {},
  ): Promise<Value> {
    const place = reached++;
    if (usedOutside) return fail(outside(usedOutside));
    if (isInStep)
      return fail(new FinalError(`The step "${name}" began before the last had ended. Await each in turn.`));
    const earlier = place < next ? finished[place] : undefined;
    if (earlier && earlier.name !== name) {
      return fail(
        new FinalError(`Step ${place + 1} was "${earlier.name}", and is now "${name}". Steps must keep their order.`),
      );
    }
    if (earlier) return structuredClone(earlier.value) as Value;
    if (place === 0) context.relabel(name);
    if (place > next || (isFirstRun && at && at > context.now)) {
      outcome.resolve({ next: 'step', data: { input, finished }, label: name, at });
      return stop();
    }
    isInStep = true;
    running = (async () => work())().then((value) => {
      // Through JSON, so that it is the same now as after a restart.
      const kept = JSON.stringify({ name, value });
      finished.push(JSON.parse(kept));
      isInStep = false;
      return JSON.parse(kept).value;
    });
    return running.catch(fail) as Promise<Value>;
  }

  const guarded = STEP_ONLY.map((name) => {
    const use = (...args: unknown[]): unknown => {
      if (!isInStep && reached > 0) throw outside(name);
      if (!isInStep) usedOutside = name;
      return Reflect.apply(context[name], context, args);
    };
    return [name, use];
  });
  const task: Task = { ...context, ...Object.fromEntries(guarded), step };
  (async () => {
    const done = await run(task, structuredClone(input));
    await running;
    outcome.resolve({ done: done ?? null });
  })().catch(outcome.reject);
  return outcome.promise;
}
