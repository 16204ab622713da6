import { batched } from '../../lib/async/batch.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import type { Clock } from '../clock.ts';
import { MAX_MESSAGE_LENGTH, type Request, type RequestBody } from '../types/request.ts';
import type { Engine } from './engine.ts';

const WINDOW_MS = 60_000;

/** Counts each person's requests over the last minute. A request that Slack delivers again counts once. */
class RateLimit {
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

/** Saves requests, in the order of their arrival. */
export class Intake {
  readonly #clock: Clock;
  readonly #perMinute: () => number;
  readonly #rate = new RateLimit();
  readonly #save: (request: Request) => Promise<boolean>;

  constructor(engine: Engine, clock: Clock, requestsPerMinute: () => number) {
    this.#clock = clock;
    this.#perMinute = requestsPerMinute;
    this.#save = batched(async (requests: Request[]) =>
      (await engine.accept(requests)).map(({ task }) => task !== undefined),
    );
  }

  /** Resolves once the request and its job are committed: true if it is new, false if it had been saved before. */
  submit(given: Omit<Request, 'receivedAt'>): Promise<boolean> {
    const now = this.#clock.now();
    const refusal = this.#refusal(given, now);
    // Talk that was not addressed to Errand deserves no refusal.
    if (refusal && given.body.kind === 'text' && !given.body.addressed) return Promise.resolve(false);
    return this.#save({ ...given, receivedAt: now.toISOString(), body: refusal ?? given.body });
  }

  /** Whether the request is within the person's limit. It is counted once, however often this is asked. */
  admits({ workspace, person }: { workspace: string; person: string }, key: string): boolean {
    return this.#rate.allows(`${workspace}:${person}`, key, this.#clock.now().getTime(), this.#perMinute());
  }

  /** A refusal is saved like any request, so it too is told exactly once. */
  #refusal({ body, origin, workspace, person, key }: Omit<Request, 'receivedAt'>, now: Date): RequestBody | null {
    const text = 'text' in body ? body.text : '';
    if (text.length > MAX_MESSAGE_LENGTH && [...decodeSlackText(text)].length > MAX_MESSAGE_LENGTH) {
      return { kind: 'refused', reason: 'too_long', limit: MAX_MESSAGE_LENGTH };
    }
    if (origin.via === 'home' || origin.via === 'task') return null;
    const limit = this.#perMinute();
    const allowed = this.#rate.allows(`${workspace}:${person}`, key, now.getTime(), limit);
    return allowed ? null : { kind: 'refused', reason: 'too_many', limit };
  }
}
