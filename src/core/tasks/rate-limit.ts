const WINDOW_MS = 60_000;

/** Counts each person's requests over the last minute. A request that Slack delivers again counts once. */
export class RateLimit {
  /** In the order of last use, so that idle people are dropped from the front. */
  readonly #people = new Map<string, { lastAt: number; requests: Map<string, number> }>();

  allows(person: string, key: string, now: number, perMinute: number): boolean {
    for (const [idle, { lastAt }] of this.#people) {
      if (now - lastAt < WINDOW_MS) break;
      this.#people.delete(idle);
    }
    const requests = this.#people.get(person)?.requests ?? new Map<string, number>();
    this.#people.delete(person);
    this.#people.set(person, { lastAt: now, requests });
    for (const [old, at] of requests) {
      if (now - at < WINDOW_MS) break;
      requests.delete(old);
    }
    if (requests.has(key)) return true;
    if (requests.size >= perMinute) return false;
    requests.set(key, now);
    return true;
  }
}
