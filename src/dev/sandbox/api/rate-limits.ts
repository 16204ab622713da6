interface Limit {
  calls: number;
  seconds: number;
}

const TIER_2 = { calls: 20, seconds: 60 };
const TIER_3 = { calls: 50, seconds: 60 };
const TIER_4 = { calls: 100, seconds: 60 };
/** Slack allows one a second, and short bursts of a length that it does not state. */
const POSTS_TO_A_CHANNEL = { calls: 5, seconds: 5 };

/** The least that Slack promises each app in a workspace. Where it says only "several hundred", that is 300. */
const LIMITS: Record<string, Limit> = {
  // One a minute, with a burst: an app may open ten sockets.
  'apps.connections.open': { calls: 10, seconds: 60 },
  'chat.postMessage': { calls: 300, seconds: 60 },
  'chat.getPermalink': { calls: 300, seconds: 60 },
  'users.list': TIER_2,
  'usergroups.users.list': TIER_2,
  'chat.startStream': TIER_2,
  'chat.stopStream': TIER_2,
  'chat.appendStream': TIER_4,
  'bots.info': TIER_3,
  'chat.update': TIER_3,
  'chat.delete': TIER_3,
  'conversations.open': TIER_3,
  'conversations.info': TIER_3,
  'conversations.history': TIER_3,
  'conversations.replies': TIER_3,
  'chat.postEphemeral': TIER_4,
  'users.conversations': TIER_3,
  'conversations.members': TIER_4,
  'users.info': TIER_4,
  'views.open': TIER_4,
  'views.push': TIER_4,
  'views.update': TIER_4,
  'views.publish': TIER_4,
  'files.info': TIER_4,
  'files.getUploadURLExternal': TIER_4,
  'files.completeUploadExternal': TIER_4,
};

/** Slack's published rate limits, each over a sliding window. */
export class RateLimits {
  readonly #now: () => Date;
  readonly #taken = new Map<string, number[]>();

  constructor(now: () => Date) {
    this.#now = now;
  }

  /** Counts the call and returns 0, or returns the seconds to wait. A refused call is not counted. */
  take(method: string, channel: unknown): number {
    const limit = LIMITS[method];
    if (!limit) return 0;
    const limits: [string, Limit][] = [[method, limit]];
    if (method === 'chat.postMessage') limits.push([`${method} ${channel}`, POSTS_TO_A_CHANNEL]);
    const now = this.#now().getTime();
    const windows = limits.map(([key, { calls, seconds }]) => {
      // A test may have moved the clock back.
      const times = (this.#taken.get(key) ?? []).filter((time) => time > now - seconds * 1000 && time <= now);
      this.#taken.set(key, times);
      const freeAt = (times.at(-calls) ?? -Infinity) + seconds * 1000;
      return { times, wait: Math.ceil((freeAt - now) / 1000) };
    });
    const wait = Math.max(0, ...windows.map((window) => window.wait));
    if (wait === 0) for (const { times } of windows) times.push(now);
    return wait;
  }
}
