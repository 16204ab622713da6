import { fingerprint } from '../../lib/ids.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { FinalError } from '../errors.ts';
import { addressApproval } from '../tools/deciders.ts';
import { holdLock } from '../tools/held-locks.ts';
import { planQuestion } from '../tools/questions.ts';
import { readOnlyScope } from '../tools/reader.ts';
import type { CallScope } from '../tools/scope.ts';
import { requireSignIn } from '../tools/sign-in.ts';
import type { Answer, Ask } from '../types/ask.ts';
import type { HookEvents } from '../types/hook-events.ts';
import type { Person } from '../types/person.ts';
import { quotedIn, wordsOf } from '../types/request.ts';
import { type Result, type Step, unvouchedTools } from '../types/task.ts';
import type { Part, View } from '../types/view.ts';
import type { StepContext } from '../types/workflow.ts';
import { shorten } from '../wording/format.ts';
import { messages } from '../wording/index.ts';
import { withCancel } from './card.ts';
import { isPublic, threadOf } from './route.ts';
import type { Runtime } from './runtime.ts';
import { StepLedger } from './step-ledger.ts';
import { StepSends } from './step-sends.ts';
import { StepSpeech } from './step-speech.ts';
import { messageFor } from './task-messages.ts';
import type { TaskRun } from './task-run.ts';

const MAX_TITLE_LENGTH = 150;

/** For hooks and screens of a task. */
export function readingScope(runtime: Runtime, run: TaskRun, person: Person, now: Date): CallScope {
  const { id, request, checkpoint } = run.task;
  const party = {
    person,
    now,
    language: checkpoint.language,
    workflows: runtime.workflows,
    peopleIn: runtime.peopleIn,
    taskId: id,
    origin: request.origin,
  };
  return readOnlyScope(runtime.callTool, party, {
    log: run.log,
    trace: (event) => run.trace(event),
    note: (text) => {
      const safe = run.redacted(text);
      if (!checkpoint.notes.includes(safe)) checkpoint.notes.push(safe);
    },
  });
}

/** One try of one step: what it may do, and what it leaves to be committed. */
export class StepScope {
  readonly calls: CallScope;
  readonly context: StepContext;
  readonly ledger: StepLedger;
  readonly sends: StepSends;
  readonly speech: StepSpeech;

  readonly #runtime: Runtime;
  readonly #run: TaskRun;
  readonly #over = new AbortController();
  readonly #withdrawals: string[] = [];
  readonly #unsettled = new Set<Promise<unknown>>();

  constructor(runtime: Runtime, run: TaskRun, step: Step, person: Person) {
    const { task } = run;
    const signal = AbortSignal.any([run.abort.signal, this.#over.signal]);
    const ledger = new StepLedger(runtime, run, step, signal);
    this.#runtime = runtime;
    this.#run = run;
    this.ledger = ledger;
    this.sends = new StepSends(runtime, run, step, () => this.close());
    const now = new Date(step.startedAt);
    const t = messages(task.checkpoint.language);
    const question = (key: string, asked: Ask['question']): Answer =>
      ledger.answerTo({ key, kind: 'question', call: null, question: withCancel(asked, t) });

    const reading = readingScope(runtime, run, person, now);
    const inChannel = isPublic(task.request, task.checkpoint.route);
    this.calls = {
      ...reading,
      caller: reading.caller.channel && !inChannel ? { ...reading.caller, answersPrivately: true } : reading.caller,
      signal,
      ledger,
      confirm: (key, asked) => void question(`${ledger.step}:${key}`, asked),
    };
    this.speech = new StepSpeech(runtime, run, this.calls, (view) =>
      this.#outputEvent(view, { inChannel: this.context.inChannel }),
    );
    const known = (workflow: string): string => {
      if (!runtime.workflows.has(workflow))
        throw new FinalError(`task.start names "${workflow}", and there is no such workflow.`);
      return workflow;
    };
    const nextId = (): string => `${task.id}.${ledger.key('send')}`;
    const context: StepContext = {
      id: task.id,
      person,
      now,
      language: task.checkpoint.language,
      workflows: runtime.workflows,
      peopleIn: runtime.peopleIn,
      origin: task.request.origin,
      quoted: quotedIn(task.request),
      inChannel,
      retries: ledger.retries,
      signal,
      log: run.log,
      chat: runtime.chat,
      call: (tool, args, options) =>
        runtime.callTool(this.calls, tool, args, options).catch((error) => this.sends.afterFailedCall(error)),
      // Keyed by what is asked, so that an answer is never taken for that to another question.
      ask: async (asked) => {
        const choices = asked.choices.map(({ form: _mayBeFilledAfresh, ...choice }) => choice);
        return question(ledger.key(`ask:${fingerprint(choices)}`), asked);
      },
      approve: async (plan) => {
        // `open` may come from an object's keys, which the database reorders, and the ask's key must not change.
        const shown = plan.calls.map(({ tool, args, open, repeated, parts }) => ({
          tool,
          args,
          open: open?.toSorted(),
          repeated,
          parts,
        }));
        const calls = JSON.parse(JSON.stringify(shown));
        const key = ledger.key(`plan:${fingerprint(calls)}`);
        const { rule, expiryMinutes } = plan;
        const { deciders, named } =
          rule && !ledger.hasAsked(key) ? await addressApproval(this.context, rule, task.checkpoint.title, true) : {};
        const asked = { ...planQuestion(t, plan), deciders: named };
        return ledger.answerTo({
          key,
          kind: 'approval',
          call: calls,
          question: asked,
          deciders,
          expiryMs: expiryMinutes && expiryMinutes * 60_000,
        });
      },
      withdraw: (taskId) => void this.#withdrawals.push(taskId),
      effects: () => structuredClone(run.effects),
      unvouchedTools: () => unvouchedTools(task.checkpoint),
      hasReadOutside: () => ledger.hasReadOutside(),
      markReadOutside: () => ledger.markReadOutside(),
      runHooks: (point, event) =>
        runtime.hooks.run(point, { ...event, workflow: ledger.workflow } as HookEvents[typeof point], this.calls),
      trace: (event) => run.trace(event),
      stream: (markdown) => this.speech.stream(markdown),
      say: (view) => this.speech.say(view),
      post: (view, file) =>
        this.sends.send({ ...messageFor(task, nextId(), threadOf(task.id, task.checkpoint.route), view), file }),
      postTo: (channel, view) => {
        const id = nextId();
        return this.sends.send({ ...messageFor(task, id, { kind: 'channel', channel }, view), lane: id, exact: true });
      },
      retitle: (title) =>
        void Object.assign(task.checkpoint, { title: shorten(hideSecrets(title), MAX_TITLE_LENGTH), titled: true }),
      lock: (key) =>
        holdLock(runtime.db, { ...this.calls.hookContext, taskId: task.id, now: runtime.clock.now() }, key),
      signIn: async (name) => {
        const server = runtime.host.personal(name);
        if (server) await requireSignIn(this.calls, server);
      },
      relabel: (label) => {
        step.label = label;
      },
      tell: (other, view) => {
        const id = nextId();
        return this.sends.send({ ...messageFor(task, id, { kind: 'direct' }, view), person: other, lane: id });
      },
      start: (other, workflow, input) =>
        this.sends.start({
          key: `task:${nextId()}`,
          workspace: task.workspace,
          person: other,
          receivedAt: runtime.clock.now().toISOString(),
          origin: { via: 'task', channel: null, direct: true, scopes: task.request.origin.scopes },
          body: { kind: 'run', workflow: known(workflow), input },
        }),
      delivered: (...ids) => this.sends.delivered(ids),
      waitFor: (work) => run.waitFor(work),
      savePreferences: async (preferences) => {
        await runtime.people.savePreferences(task, preferences);
        // The steps that follow use the new zone and language.
        task.checkpoint.language = Object.assign(person, await runtime.people.load(task)).language;
      },
    };
    this.context = {
      ...context,
      call: (...given) => this.#tracked(context.call(...given)),
      ask: (asked) => this.#tracked(context.ask(asked)),
      approve: (plan) => this.#tracked(context.approve(plan)),
      delivered: (...ids) => this.#tracked(context.delivered(...ids)),
      lock: (key) => this.#tracked(context.lock(key)),
      signIn: (name) => this.#tracked(context.signIn(name)),
    };
  }

  /** Waits for whatever the step began and forgot to await, so that its outcome does not claim what has yet to happen. */
  async settled(): Promise<void> {
    await Promise.all(this.#unsettled);
  }

  /** Without a handler of ours, one that is not awaited would end the process when it fails or has to wait. */
  #tracked<Value>(work: Promise<Value>): Promise<Value> {
    const forget = (): void => void this.#unsettled.delete(work);
    this.#unsettled.add(work);
    work.then(forget, forget);
    return work;
  }

  /** Shows the hooks all that the step is about to say, and stores its large files. Returns the result as they left it. */
  async checkOutput(result: Result | null): Promise<Result | null> {
    const { inChannel } = this.context;
    const { said } = this.speech;
    for (const [index, view] of said.entries()) said[index] = await this.#checked(view, { inChannel });
    for (const message of this.sends.messages) {
      const othersRead = message.exact || (inChannel && message.address.kind !== 'direct');
      message.view = await this.#checked(message.view, { inChannel: othersRead });
      message.file &&= await this.ledger.storeFile(message.file);
    }
    return result && { ...result, view: await this.#checked(result.view, { inChannel }) };
  }

  async checkAsk(ask: Ask): Promise<Ask> {
    const { question, kind } = ask;
    const inChannel = this.context.inChannel && !question.private;
    const view = await this.#checked(question.view, { inChannel, approval: kind !== 'question' });
    return { ...ask, question: { ...question, view } };
  }

  /** Tells whether the step left anything to commit. */
  succeed(isLast: boolean): boolean {
    this.#run.withdraw(...this.#withdrawals);
    const spoke = this.speech.commit(isLast);
    return this.sends.commit() || spoke || this.#withdrawals.length > 0;
  }

  /** After this the step can start no write, even if its code runs on. */
  close(): void {
    this.#over.abort(STEP_OVER);
  }

  #checked(value: View, where: { inChannel: boolean; approval?: boolean }): Promise<View> {
    assertView(value, this.ledger.workflow);
    return this.#runtime.hooks.run('beforeOutput', this.#outputEvent(value, where), this.calls);
  }

  #outputEvent(value: View, where: { inChannel: boolean; approval?: boolean }): HookEvents['beforeOutput'] {
    const said = wordsOf(this.#run.task.request);
    return { ...where, workflow: this.ledger.workflow, readOutside: this.ledger.hasReadOutside(), said, value };
  }
}

// Made once: an abort with no reason builds a DOMException, stack and all, for every step.
const STEP_OVER = new Error('The step is over.');

const PART_KINDS: Record<Part['kind'], true> = {
  heading: true,
  text: true,
  note: true,
  markdown: true,
  code: true,
  table: true,
  item: true,
  buttons: true,
  divider: true,
};

/** Nothing checks an extension's types, and a view that cannot be drawn would wait in the outbox for ever. */
function assertView(view: View | undefined, workflow: string): void {
  if (typeof view?.summary !== 'string' || !Array.isArray(view.parts)) {
    throw new FinalError(
      `The workflow ${workflow} gave something that is no view. An answer is a text, null or { view }, and a view is { summary, parts }.`,
    );
  }
  const odd = view.parts.findIndex((part) => !Object.hasOwn(PART_KINDS, part?.kind));
  if (odd >= 0)
    throw new FinalError(
      `In a view of the workflow ${workflow}, part ${odd + 1} is of no kind that there is: ${Object.keys(PART_KINDS).join(', ')}.`,
    );
}
