import { waitAtMost } from '../../lib/async/deadline.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Clock } from '../clock.ts';
import type { Logger } from '../logger.ts';
import type { Chat } from '../types/chat.ts';

const KEPT_MS = 5 * 60_000;
/** Slack limits listings by the minute, so a crowd of approvers can go by the last one. */
const STILL_FRESH_MS = 60_000;
const AFTER_FAILURE_MS = 15_000;
/** How long after Slack was asked requests still wait for it: with a last answer to go by, and without. */
const WAIT_MS = { known: 500, needed: 1500 };

/** Null for a group that Slack has not listed since Errand started or, if `fresh`, within the last minute. */
export type GroupMembers = ReadonlyMap<string, string[] | null>;

interface Listing {
  members: string[] | null;
  listedAt: number;
  askAgainAt: number;
}

interface Asking {
  since: number;
  done: Promise<void>;
}

interface UserGroupsDependencies {
  chat: Pick<Chat, 'groupMembers'>;
  clock: Clock;
  log: Logger;
}

/** Who is in Slack's user groups. While Slack is slow or will not say, its last answer holds. */
export class UserGroups {
  readonly #deps: UserGroupsDependencies;
  readonly #listings = new Map<string, Listing>();
  readonly #asking = new Map<string, Asking>();

  constructor(deps: UserGroupsDependencies) {
    this.#deps = deps;
  }

  async membersOf(groups: string[], { fresh = false } = {}): Promise<GroupMembers> {
    const now = this.#deps.clock.now().getTime();
    const entries = groups.map(async (group) => {
      const known = this.#listings.get(group);
      if (!known || fresh || now >= known.askAgainAt) {
        const { since, done } = this.#askOnce(group);
        const leftMs = since + WAIT_MS[known?.members && !fresh ? 'known' : 'needed'] - performance.now();
        if (leftMs > 0) await waitAtMost(done, leftMs);
      }
      const { members = null, listedAt = 0 } = this.#listings.get(group) ?? {};
      return [group, fresh && now - listedAt > STILL_FRESH_MS ? null : members] as const;
    });
    return new Map(await Promise.all(entries));
  }

  #askOnce(group: string): Asking {
    const asking = this.#asking.get(group) ?? {
      since: performance.now(),
      done: this.#ask(group).finally(() => this.#asking.delete(group)),
    };
    this.#asking.set(group, asking);
    return asking;
  }

  async #ask(group: string): Promise<void> {
    const { chat, clock, log } = this.#deps;
    const listed = await chat.groupMembers(group).catch((error: unknown) => {
      const fix = 'check its id, and that the app has the scope usergroups:read';
      log.warn({ group, cause: messageOf(error) }, `a user group could not be read: ${fix}`);
      return null;
    });
    const now = clock.now().getTime();
    const last = listed ? { members: listed, listedAt: now } : this.#listings.get(group);
    const askAgainAt = now + (listed ? KEPT_MS : AFTER_FAILURE_MS);
    this.#listings.set(group, { members: null, listedAt: 0, ...last, askAgainAt });
  }
}
