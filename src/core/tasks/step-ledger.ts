import { fingerprint, newId } from '../../lib/ids.ts';
import { type PartsOwner, storeAttachment } from '../database/text-parts.ts';
import { NotApproved } from '../errors.ts';
import { storeResult, wholeResult } from '../tools/large-results.ts';
import { withReasonForm } from '../tools/questions.ts';
import type { CallWatch, Ledger, WantedAsk } from '../tools/scope.ts';
import { type Answer, APPROVE, type Ask, approversOf, asApproved, REJECT } from '../types/ask.ts';
import type { Attachment } from '../types/chat.ts';
import { isService } from '../types/service-account.ts';
import type { Step } from '../types/task.ts';
import {
  type Effect,
  mayHaveChanged,
  type PlannedCall,
  type ToolArguments,
  type ToolCall,
  type ToolResult,
} from '../types/tool.ts';
import { messages } from '../wording/index.ts';
import { watchCall } from './call-watch.ts';
import { recordLateEffects } from './late-effects.ts';
import { askLive } from './live-ask.ts';
import type { Runtime } from './runtime.ts';
import type { TaskRun } from './task-run.ts';

/** Well under the time that it takes a job's heartbeat to lapse. */
const SURE_HOLD_MS = 3000;

/** Unwinds a step that has to wait for a person. */
class Suspended extends Error {
  override readonly name = 'Suspended';
}

function isRefused({ answer, kind }: Ask): boolean {
  return kind !== 'live' && (!answer || answer.choice === REJECT);
}

function notApproved({ status, answer }: Ask): NotApproved {
  return new NotApproved(
    status === 'expired' ? 'expired' : status === 'void' ? 'withdrawn' : 'rejected',
    answer?.reason,
  );
}

function covers({ tool, args, open = [] }: PlannedCall, call: ToolCall): boolean {
  const fixed = (all: ToolArguments): string =>
    fingerprint(Object.fromEntries(Object.entries(all).filter(([name]) => !open.includes(name))));
  return tool === call.tool && fixed(args) === fixed(call.args);
}

/** The effects and asks of one try of one step. */
export class StepLedger implements Ledger {
  readonly step: number;
  readonly workflow: string;
  readonly state: string;
  readonly stale: boolean;
  readonly retries: number;
  /** Kept here as well as thrown, so that a step cannot swallow its wait. */
  pending: { ask: Ask; expiryMs: number | undefined } | null = null;

  readonly #runtime: Runtime;
  readonly #run: TaskRun;
  readonly #shown: Step;
  readonly #signal: AbortSignal;
  readonly #seen = new Map<string, number>();
  #heldAt = -Infinity;
  /** Asks of this step that were refused, and that this try has not come across yet. */
  readonly #unheeded: Set<Ask>;

  constructor(runtime: Runtime, run: TaskRun, step: Step, signal: AbortSignal) {
    const { checkpoint, decision } = run.task;
    this.step = checkpoint.steps.length - 1;
    this.workflow = decision?.workflow ?? '';
    this.state = step.state;
    this.stale = checkpoint.stale;
    this.retries = checkpoint.retries ?? 0;
    this.#runtime = runtime;
    this.#run = run;
    this.#shown = step;
    this.#signal = signal;
    // A withdrawn ask is nobody's "no": the step may well ask something else now.
    this.#unheeded = new Set(
      run.asks.filter((ask) => ask.step === this.step && ask.status !== 'void' && isRefused(ask)),
    );
  }

  /** The same for the nth use of a name, each time the step is run. */
  key(name: string): string {
    const count = this.#seen.get(name) ?? 0;
    this.#seen.set(name, count + 1);
    return `${this.step}:${name}:${count}`;
  }

  keyFor(tool: string, args: ToolArguments): string {
    return this.key(`${tool}:${fingerprint(args)}`);
  }

  waitFor<Value>(work: Promise<Value>): Promise<Value> {
    return this.#run.waitFor(work);
  }

  hasReadOutside(): boolean {
    return this.#run.task.checkpoint.readOutside === true;
  }

  markReadOutside(): void {
    this.#run.task.checkpoint.readOutside = true;
  }

  effects(): Effect[] {
    return this.#run.effects.filter((effect) => effect.step === this.step);
  }

  store(result: ToolResult): Promise<ToolResult> {
    return storeResult(this.#owner, result);
  }

  storeFile(file: Attachment): Promise<Attachment> {
    return storeAttachment(this.#owner, file);
  }

  get #owner(): PartsOwner {
    return { db: this.#runtime.db, taskId: this.#run.task.id, createdAt: this.#runtime.clock.now() };
  }

  load(stored: ToolResult): Promise<ToolResult> {
    return wholeResult(this.#runtime.db, stored);
  }

  async begin(effect: Effect): Promise<void> {
    this.#signal.throwIfAborted();
    if (this.pending) throw new Suspended();
    this.assertNothingRefused();
    this.#run.record(effect);
    await this.#renewHold();
    await this.confirmHold();
  }

  async confirmHold(): Promise<void> {
    // If this process froze meanwhile, another may have the task by now, and may have made the write.
    if (performance.now() - this.#heldAt > SURE_HOLD_MS) await this.#renewHold();
  }

  #renewHold(): Promise<void> {
    this.#heldAt = performance.now();
    return this.#run.commit({ status: 'running' });
  }

  async settle(effect: Effect, { commitNow }: { commitNow: boolean }): Promise<void> {
    if (this.#signal.aborted) return recordLateEffects(this.#runtime, this.#run.task.id, [effect]);
    this.#run.record(effect);
    if (commitNow) await this.#run.commit({ status: 'running' });
  }

  answerTo({ deciders, expiryMs, ...wanted }: WantedAsk): Answer {
    const { task, asks } = this.#run;
    const earlier = asks.find((candidate) => candidate.key === wanted.key);
    if (earlier?.answer && !isRefused(earlier)) return earlier.answer;
    if (earlier) {
      this.#unheeded.delete(earlier);
      throw notApproved(earlier);
    }
    this.assertNothingRefused();
    const ask: Ask = {
      ...wanted,
      id: newId(),
      taskId: task.id,
      step: this.step,
      deciders: deciders ?? [task.person],
      status: 'pending',
      answer: null,
    };
    if (!deciders && isService(task.person)) {
      // A machine never decides, so the members of its channel do.
      ask.deciders = [];
      ask.question = { ...ask.question, private: false, deciders: { by: [task.request.origin.channel ?? ''] } };
    }
    if (ask.kind === 'approval' && ask.deciders.join() !== task.person) {
      ask.question = withReasonForm(ask.question, messages(task.checkpoint.language));
    }
    this.pending ??= { ask, expiryMs };
    throw new Suspended();
  }

  /** Whether the ask has been made before, so that whom it goes to need not be worked out again. */
  hasAsked(key: string): boolean {
    return this.#run.asks.some((ask) => ask.key === key);
  }

  /** Run again, a step may find the world changed and not ask at all. The person's "no" holds all the same. */
  assertNothingRefused(): void {
    for (const ask of this.#unheeded) throw notApproved(ask);
  }

  plannedBy(call: ToolCall, key: string): string[] {
    const grants = this.#run.asks.flatMap(({ call: shown, answer }) =>
      Array.isArray(shown) && answer?.choice === APPROVE
        ? shown
            .flatMap((planned) => asApproved(planned, answer) ?? [])
            .filter((planned) => covers(planned, call))
            .map((planned) => ({ planned, people: approversOf(answer) }))
        : [],
    );
    const [first] = grants;
    if (!first) return [];
    const used = this.#run.effects.filter(
      (effect) => effect.key !== key && mayHaveChanged(effect) && covers(first.planned, effect),
    );
    return [...((grants[used.length] ?? grants.find(({ planned }) => planned.repeated))?.people ?? [])];
  }

  watch(call: ToolCall, key: string, agent: string | null): CallWatch {
    const run = this.#run;
    const over = this.#signal;
    return watchCall(
      {
        db: this.#runtime.db,
        run,
        step: this.#shown,
        over,
        elicit: (request, signal) =>
          askLive(this.#runtime, run, { ...request, tool: call.tool }, AbortSignal.any([signal, over])),
      },
      { ...call, id: `${run.task.id}.${fingerprint(key)}`, step: this.step, agent },
    );
  }
}
