import { transact } from '../database/transaction.ts';
import { NotApproved } from '../errors.ts';
import type { NewMessage } from '../outbox/store.ts';
import { type Awaiting, AwaitingSlack, CALLED_OFF, Undelivered } from '../types/delivery.ts';
import type { Request } from '../types/request.ts';
import type { Step } from '../types/task.ts';
import { messages } from '../wording/index.ts';
import { deliveryOfAll, markAwaited, queuedFor, recipientOf, stopUnreached } from './awaited-messages.ts';
import { isPublic } from './route.ts';
import type { Runtime } from './runtime.ts';
import type { TaskRun } from './task-run.ts';

/** The posts, DMs and started tasks of one try of one step, and its wait for Slack's answer to them. */
export class StepSends {
  /** Those still to be committed. */
  readonly messages: NewMessage[] = [];
  /** Kept here as well as thrown, so that a step cannot swallow its wait. */
  awaited: string[] | null = null;

  readonly #runtime: Runtime;
  readonly #run: TaskRun;
  readonly #step: Step;
  readonly #onWait: () => void;
  readonly #requests: Request[] = [];
  readonly #refused: string[] = [];

  constructor(runtime: Runtime, run: TaskRun, step: Step, onWait: () => void) {
    this.#runtime = runtime;
    this.#run = run;
    this.#step = step;
    this.#onWait = onWait;
  }

  send(message: NewMessage): string {
    if (this.#isNew(message.id)) this.messages.push(message);
    return message.id;
  }

  start(request: Request): string {
    if (this.#isNew(request.key)) this.#requests.push(request);
    return request.key;
  }

  async delivered(ids: string[]): Promise<void> {
    const { db, clock } = this.#runtime;
    const { task } = this.#run;
    if (this.awaited) throw new AwaitingSlack();
    if (this.#uncommitted().some((id) => ids.includes(id))) this.#wait(ids);
    const delivery = await deliveryOfAll(db, task, ids);
    if (delivery.state === 'delivered') return;
    if (delivery.state === 'pending') this.#wait(ids);

    const { id, error } = delivery;
    this.#refused.push(...ids);
    await transact(db, async (trx) => {
      // The mark says that the step reports it, so the requester needs no other notice.
      await markAwaited(trx, task, [id]);
      await stopUnreached(trx, task, [id], clock.now());
    });
    if (error === CALLED_OFF) throw new NotApproved('rejected');
    const t = messages(task.checkpoint.language).operations.delivery;
    const { person, fileName } = await recipientOf(db, task, id);
    const what = fileName ? t.file(fileName) : person === task.person ? t.theMessage : t.messageTo(`<@${person}>`);
    throw new Undelivered(`${t.refused(what)} ${t.cause(error, person !== task.person)}`, error);
  }

  /** One of Errand's own servers may leave a call open until Slack has answered. */
  async afterFailedCall(error: unknown): Promise<never> {
    if (error instanceof AwaitingSlack) this.#wait(await queuedFor(this.#runtime.db, this.#run.task));
    throw error;
  }

  /** Hands all to the next commit. Tells whether there was anything. */
  commit(): boolean {
    const run = this.#run;
    const { id, request, checkpoint } = run.task;
    // A post needs the card's thread. Without one it goes to the DM, which will do only for a card that is to come there.
    const cardless = request.origin.via === 'api' || checkpoint.route.quick !== null;
    const needsThread =
      (cardless || isPublic(request, checkpoint.route)) &&
      this.messages.some(({ address }) => address.kind === 'reply');
    if (needsThread && !checkpoint.shown) run.showCard('running');
    for (const { key, origin } of this.#requests) if (this.awaited?.includes(key)) origin.awaitedBy = id;
    run.send(...this.messages.map((sent) => (this.awaited?.includes(sent.id) ? { ...sent, awaitedBy: id } : sent)));
    run.start(...this.#requests);
    return this.#uncommitted().length > 0;
  }

  /** Commits what the step has sent so far, though it will be run again. */
  suspend(ids: string[]): Awaiting {
    const awaiting = { ids, since: this.#runtime.clock.now().toISOString() };
    this.#step.deliveries = { sent: [...(this.#step.deliveries?.sent ?? []), ...this.#uncommitted()], awaiting };
    this.commit();
    return awaiting;
  }

  /** The step has failed, so its next run asks Slack again. */
  fail(): void {
    if (this.#refused.length > 0)
      this.#step.deliveries = { sent: this.#step.deliveries?.sent ?? [], refused: this.#refused };
  }

  #wait(ids: string[]): never {
    this.awaited = ids;
    this.#onWait();
    throw new AwaitingSlack();
  }

  /** What a step does after it has caught its own wait counts for nothing. */
  #isNew(id: string): boolean {
    return !this.awaited && !this.#step.deliveries?.sent.includes(id);
  }

  #uncommitted(): string[] {
    return [...this.messages.map(({ id }) => id), ...this.#requests.map(({ key }) => key)];
  }
}
