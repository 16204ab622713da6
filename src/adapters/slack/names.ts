import type { Clock } from '../../core/clock.ts';
import { waitAtMost } from '../../lib/async/deadline.ts';

const KEPT_MS = 3600_000;
const MAX_KEPT = 5000;
/** Channels are looked up one by one, on a rate limit that other work needs too. */
const MAX_NEW = { people: 100, channels: 5 };

interface Lookup {
  at: number;
  name: string | null;
  done: Promise<void>;
}

/** Names by id. A look-up that outlasts its caller goes on, and serves the next. */
export class Names {
  readonly #clock: Clock;
  readonly #find: (id: string) => Promise<string | null>;
  /** Oldest first. */
  readonly #lookups = new Map<string, Lookup>();

  constructor(clock: Clock, find: (id: string) => Promise<string | null>) {
    this.#clock = clock;
    this.#find = find;
  }

  async of(ids: string[], waitMs: number): Promise<Map<string, string>> {
    const now = this.#clock.now().getTime();
    for (const [id, { at }] of this.#lookups) {
      if (now - at < KEPT_MS && this.#lookups.size <= MAX_KEPT) break;
      this.#lookups.delete(id);
    }
    const room = { ...MAX_NEW };
    for (const id of ids) {
      if (!this.#lookups.has(id) && room[/^[UW]/.test(id) ? 'people' : 'channels']-- > 0) this.#begin(id, now);
    }
    await waitAtMost(Promise.all(ids.map((id) => this.#lookups.get(id)?.done)), waitMs);
    return new Map(
      ids.flatMap((id) => {
        const name = this.#lookups.get(id)?.name;
        return name ? [[id, name] as const] : [];
      }),
    );
  }

  #begin(id: string, at: number): void {
    const done = this.#find(id).then(
      (name) => {
        lookup.name = name;
      },
      () => void this.#lookups.delete(id),
    );
    const lookup: Lookup = { at, name: null, done };
    this.#lookups.set(id, lookup);
  }
}
