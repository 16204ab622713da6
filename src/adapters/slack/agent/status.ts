import type { WebClient } from '@slack/web-api';
import type { Db } from '../../../core/database/schema.ts';
import { threadKey } from '../../../core/outbox/store.ts';
import { statusOfThread } from '../../../core/tasks/store/thread-status.ts';
import type { AgentStatus, Thread } from '../../../core/types/chat.ts';
import type { Installation } from '../api.ts';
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

  /** Calls from two replicas can land in either order, so each looks again after its own, until nothing has changed. */
  async refresh(thread: Thread, justSet?: string): ReturnType<AgentStatus['refresh']> {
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
}
