import { messageOf } from '../../lib/errors.ts';
import { settledText } from '../../lib/text/settled-text.ts';
import type { HookScope } from '../hooks/hook-runner.ts';
import type { UnfinishedView } from '../outbox/store.ts';
import type { HookEvents } from '../types/hook-events.ts';
import type { View } from '../types/view.ts';
import { shorten } from '../wording/format.ts';
import { askedIn, inThread, removeStream, takeStream } from './conversation.ts';
import type { Runtime } from './runtime.ts';
import { saveStreamed } from './store/save-streamed.ts';
import type { TaskRun } from './task-run.ts';

/** Slack takes 100 appends a minute from the whole app. */
const EVERY_MS = 700;
/** Until there is a whole word to show. */
const FIRST_WORDS_MS = 30;
/** More would not fit one message, and shows when the step ends. */
const MAX_STREAMED = 12_000;
const SUMMARY_LENGTH = 200;

type OutputEvent = (view: View) => HookEvents['beforeOutput'];

/** What one try of one step streams and says. Each state of its text is a version of one outbox row. */
export class StepSpeech {
  /** Those still to be committed. */
  readonly said: View[] = [];

  readonly #runtime: Runtime;
  readonly #run: TaskRun;
  readonly #scope: HookScope;
  readonly #eventFor: OutputEvent;
  readonly #id: string;
  #latest = '';
  #checked = '';
  #shown = '';
  #isBusy = false;
  #isClosed = false;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(runtime: Runtime, run: TaskRun, scope: HookScope, eventFor: OutputEvent) {
    this.#runtime = runtime;
    this.#run = run;
    // The hooks see the whole text once more, and leave their traces and notes then.
    this.#scope = { ...scope, trace: () => {}, note: () => {} };
    this.#eventFor = eventFor;
    this.#id = `${run.task.id}.say.${run.task.checkpoint.steps.length - 1}`;
  }

  stream(markdown: string): void {
    if (!this.#run.task.checkpoint.conversation || typeof markdown !== 'string') return;
    // A hook that judges an agent's answer is shown only the whole of it. Errand's own hides what redaction hides.
    if (this.#runtime.hooks.at('afterAgent').some(({ name, tier }) => tier !== 'debug' && name !== 'secrets')) return;
    this.#latest = markdown;
    if (!this.#isBusy) this.#flushSoon();
  }

  say(view: View): void {
    // A program is given the result, and nobody is looking in Slack.
    if (this.#run.task.request.origin.via !== 'api') this.said.push(view);
  }

  /** After this nothing more is streamed, and no version of the text can land on top of what the step leaves. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#writing.catch(() => {});
  }

  /** Hands all to the next commit, and tells whether there was anything. A last step's stream is left for its result. */
  commit(isLast: boolean): boolean {
    const run = this.#run;
    const { task } = run;
    const { checkpoint } = task;
    if (this.said.length > 0 && !checkpoint.shown && !askedIn(checkpoint)) run.showCard('running');
    const said = this.said.map((view, index) => inThread(task, takeStream(checkpoint) ?? `${this.#id}.${index}`, view));
    const messages = isLast ? said : [...said, ...removeStream(task)];
    run.send(...messages);
    return messages.length > 0;
  }

  #flushSoon(): void {
    this.#isBusy = true;
    const flush = async (): Promise<void> => {
      const text = this.#latest;
      if (this.#isOver) return;
      await this.#show(text);
      setTimeout(
        () => {
          this.#isBusy = false;
          if (this.#latest !== text) this.#flushSoon();
        },
        this.#shown ? EVERY_MS : FIRST_WORDS_MS,
      ).unref();
    };
    // It stays busy after a hook's refusal or a failed write, so the stream goes no further.
    const halt = (error: unknown): void => this.#run.log.info({ cause: messageOf(error) }, 'stopped streaming');
    setImmediate(() => flush().catch(halt));
  }

  get #isOver(): boolean {
    return this.#isClosed || this.#run.abort.signal.aborted;
  }

  async #show(whole: string): Promise<void> {
    const { hooks } = this.#runtime;
    const eventFor = (text: string): HookEvents['beforeOutput'] => ({ ...this.#eventFor(viewOf(text)), partial: true });
    const text = whole.slice(0, MAX_STREAMED);
    // What another hook looks for is unknown, and may be several words long.
    const isOnlyRedacted = hooks.deciding('beforeOutput', eventFor(text), this.#scope).every(isRedaction);
    const settled = settledText(text, isOnlyRedacted ? 'word' : 'sentence').trimEnd();
    if (!settled || settled === this.#checked) return;
    this.#checked = settled;
    const { parts } = await hooks.run('beforeOutput', eventFor(settled), this.#scope);
    const safe = parts.flatMap((part) => (part.kind === 'markdown' ? part.text : [])).join('\n\n');
    if (this.#isOver || !safe.trim() || safe === this.#shown) return;
    this.#writing = this.#save({ ...viewOf(safe), unfinished: true });
    this.#shown = safe;
    await this.#writing;
  }

  async #save(view: UnfinishedView): Promise<void> {
    const run = this.#run;
    const { task } = run;
    const { conversation = {} } = task.checkpoint;
    if (conversation.stream) {
      await saveStreamed(this.#runtime.db, task, conversation.stream.id, view);
      return this.#runtime.wakeOutbox();
    }
    // A card that is due goes above the text.
    if (!task.checkpoint.shown) run.showProgress();
    // The id is committed with the row, so a run after a crash goes on in the same message.
    conversation.stream = { id: `${this.#id}.stream.${task.attempt}.${task.checkpoint.tries}` };
    run.send(inThread(task, conversation.stream.id, view));
    await run.commit({ status: 'running' });
  }
}

function isRedaction({ name, tier }: { name: string; tier: string }): boolean {
  return name === 'redaction' && tier === 'system';
}

function viewOf(text: string): View {
  return { summary: shorten(text, SUMMARY_LENGTH), parts: [{ kind: 'markdown', text }] };
}
