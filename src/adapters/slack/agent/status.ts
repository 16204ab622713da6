import { setTimeout as sleep } from 'node:timers/promises';
import type { WebClient } from '@slack/web-api';
import type { Db } from '../../../core/database/schema.ts';
import { saveMessages, threadKey } from '../../../core/outbox/store.ts';
import { statusOfThread } from '../../../core/tasks/store/thread-status.ts';
import type { AgentStatus, Thread } from '../../../core/types/chat.ts';
import { textView } from '../../../core/types/view.ts';
import type { Installation } from '../api.ts';
import { isRefusal, type Refusals } from './refusals.ts';

/** Never `closed`: the person may write in the thread again. */
const SESSION_STATUSES = { working: 'processing', waiting: 'suspended', idle: 'active' } as const;
const SAVE_TRIES = 60;
const SAVE_AGAIN_MS = 2000;

type Outcome = Awaited<ReturnType<AgentStatus['refresh']>>;

export interface AgentDependencies {
  db: Db;
  client: WebClient;
  installation: Installation;
  refusals: Refusals;
}

/** Keeps Slack's status of a thread in line with the tasks that converse in it. */
export class SessionStatus implements AgentStatus {
  readonly #deps: AgentDependencies;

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

  async refresh(thread: Thread, person: string): Promise<Outcome> {
    const outcome = await this.set(thread);
    if (outcome === 'failed') void this.#doubtOnceSaved(thread, person);
    return outcome;
  }

  /** Calls from two replicas can land in either order, so each looks again after its own, until nothing has changed. */
  async set(thread: Thread, justSet?: string): Promise<Outcome> {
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
      return isRefusal(error) ? 'refused' : 'failed';
    }
  }

  /** Has the outbox set it again and again for a while, since a call that got no answer may land on top of a later one. */
  doubt({ channel, threadTs }: Thread, person: string): Promise<void> {
    const { db, installation } = this.#deps;
    const { workspace } = installation;
    const id = `status.${workspace}.${threadKey(channel, threadTs)}`;
    const address = { kind: 'status', channel, threadTs, inDoubt: true } as const;
    return saveMessages(db, [
      { id, workspace, person, taskId: null, lane: id, address, urgency: 'reply', view: textView('') },
    ]);
  }

  /** The database may be what failed. */
  async #doubtOnceSaved(thread: Thread, person: string): Promise<void> {
    for (let tries = 0; tries < SAVE_TRIES; tries++) {
      try {
        return await this.doubt(thread, person);
      } catch {
        await sleep(SAVE_AGAIN_MS, undefined, { ref: false });
      }
    }
  }
}
