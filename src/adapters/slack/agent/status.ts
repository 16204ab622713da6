import type { WebClient } from '@slack/web-api';
import type { Db } from '../../../core/database/schema.ts';
import { threadKey } from '../../../core/outbox/store.ts';
import { statusOfThread } from '../../../core/tasks/store/thread-status.ts';
import type { AgentStatus, Thread } from '../../../core/types/chat.ts';
import type { Installation } from '../api.ts';
import { retryAfterMs } from '../api.ts';
import { ALL_SWEEPS, SWEEP_DELAYS_MS } from '../outbox/rows.ts';
import { isRefusal, type Refusals } from './refusals.ts';

/** Never `closed`: the person may write in the thread again. */
const SESSION_STATUSES = { working: 'processing', waiting: 'suspended', idle: 'active' } as const;

export interface AgentDependencies {
  db: Db;
  client: WebClient;
  installation: Installation;
  refusals: Refusals;
}

/** Keeps Slack's status of a thread in line with the tasks that converse in it. */
export class SessionStatus implements AgentStatus {
  readonly #deps: AgentDependencies;
  readonly #sweeps = new Map<string, NodeJS.Timeout>();

  constructor(deps: AgentDependencies) {
    this.#deps = deps;
  }

  isOffered(channel: string): boolean {
    return this.#deps.refusals.allows('status', channel);
  }

  async wanted({ channel, threadTs }: Thread): Promise<string> {
    const { db, installation } = this.#deps;
    return SESSION_STATUSES[await statusOfThread(db, installation.workspace, threadKey(channel, threadTs))];
  }

  async refresh(thread: Thread, justSet?: string): ReturnType<AgentStatus['refresh']> {
    const outcome = await this.#set(thread, justSet);
    if (outcome !== 'unanswered') return outcome;
    this.#sweep(thread, ALL_SWEEPS);
    return 'failed';
  }

  /** A call that got no answer may yet land on top of a later one, so the status is set again whatever came since. */
  #sweep(thread: Thread, left: number): void {
    const key = threadKey(thread.channel, thread.threadTs);
    const delayMs = SWEEP_DELAYS_MS[left];
    clearTimeout(this.#sweeps.get(key));
    if (!delayMs) return void this.#sweeps.delete(key);
    const again = (): void => {
      this.#sweep(thread, left - 1);
      void this.#set(thread);
    };
    this.#sweeps.set(key, setTimeout(again, delayMs).unref());
  }

  /** Calls from two replicas can land in either order, so each looks again after its own, until nothing has changed. */
  async #set(thread: Thread, justSet?: string): Promise<Awaited<ReturnType<AgentStatus['refresh']>> | 'unanswered'> {
    const { client, refusals } = this.#deps;
    const { channel, threadTs } = thread;
    try {
      for (let shown = justSet; ; ) {
        const status = await this.wanted(thread);
        if (status === shown) return 'shown';
        await client.agents.sessions.setStatus({ channel_id: channel, thread_ts: threadTs, status });
        shown = status;
      }
    } catch (error) {
      refusals.remember('status', channel, error);
      return isRefusal(error) ? 'refused' : retryAfterMs(error) === null ? 'unanswered' : 'failed';
    }
  }
}
