import { setTimeout as sleep } from 'node:timers/promises';
import type { UsersInfoResponse, WebClient } from '@slack/web-api';
import type { Clock } from '../../core/clock.ts';
import type { Profile } from '../../core/types/person.ts';
import { retryAfterMs } from './api.ts';
import { unlessHidden } from './reads.ts';

/** Slack allows 100 calls of `users.info` a minute, and 20 of `users.list`. Refreshes leave most to newcomers. */
const CALLS_FOR_REFRESHES = 10;
/** With a call this slow, the list is read too. */
const SLOW_MS = 1000;
const MAX_IN_FLIGHT = 16;
const PAGE_SIZE = 500;
const BETWEEN_LISTS_MS = 10_000;
/** A list is read to its end only while people keep coming. */
const CROWD_GONE_MS = 5000;
const KEPT_MS = 5 * 60_000;
const TICK_MS = 500;

type SlackUser = NonNullable<UsersInfoResponse['user']>;

interface Lookup extends PromiseWithResolvers<Profile | null> {
  askedAt?: number;
}

/** Slack's own accounts, which write notices into people's conversations. Their profiles do not call them bots. */
export function isSlackItself(id: string | undefined): boolean {
  return id === 'USLACKBOT' || id === 'USLACK';
}

/** `enterprise` is Errand's own Enterprise Grid organisation. */
export function toProfile(user: SlackUser, enterprise?: string): Profile {
  const organisations = [user.enterprise_user?.enterprise_id, user.enterprise_id, user.team_id];
  return {
    name: user.profile?.display_name || user.real_name || user.name || user.id || '',
    zone: user.tz ?? null,
    locale: user.locale ?? null,
    reachable: !user.is_bot && !user.deleted && !isSlackItself(user.id),
    account: user.is_stranger ? 'stranger' : user.is_restricted || user.is_ultra_restricted ? 'guest' : undefined,
    // On Enterprise Grid, `team_id` is only one of a person's workspaces.
    teams: [user.team_id, ...(user.enterprise_user?.teams ?? [])].filter((team): team is string => Boolean(team)),
    ...(enterprise && organisations.includes(enterprise) && { inOrganisation: true }),
  };
}

/** Reads people's profiles: one by one while they are few, and from the workspace's list when a crowd comes. */
export class Profiles {
  readonly #client: WebClient;
  readonly #clock: Clock;
  readonly #enterprise: string | undefined;
  readonly #lookups = new Map<string, Lookup>();
  /** Who has not been asked for yet. Somebody waits for the urgent ones. */
  readonly #queued = { urgent: new Set<string>(), refresh: new Set<string>() };
  readonly #kept = new Map<string, { profile: Profile | null; at: number }>();
  /** When `users.info` was called in the last minute. */
  #calls: number[] = [];
  #inFlight = 0;
  #pausedUntil = -Infinity;
  #lastWantedAt = 0;
  #list = { running: false, coversUpTo: 0, againAt: 0 };
  #tick: NodeJS.Timeout | undefined;
  #sweep: NodeJS.Timeout | undefined;

  constructor(client: WebClient, clock: Clock, enterprise?: string) {
    this.#client = client;
    this.#clock = clock;
    this.#enterprise = enterprise;
  }

  /** A crowd that has used up one minute's calls may well go on into the next. */
  get isLimited(): boolean {
    return performance.now() < this.#pausedUntil + 60_000;
  }

  /** Null if Slack withholds it. It waits out any rate limit, and rejects on another failure. */
  async read(person: string, priority: 'urgent' | 'refresh'): Promise<Profile | null> {
    const kept = this.#kept.get(person);
    if (kept && Math.abs(this.#clock.now().getTime() - kept.at) < KEPT_MS) return kept.profile;
    let lookup = this.#lookups.get(person);
    if (!lookup) {
      this.#lastWantedAt = performance.now();
      lookup = Promise.withResolvers<Profile | null>();
      this.#lookups.set(person, lookup);
      this.#queued[priority].add(person);
    } else if (priority === 'urgent' && this.#queued.refresh.delete(person)) this.#queued.urgent.add(person);
    this.#dispatch();
    return lookup.promise;
  }

  /** For an answer that came after its caller gave up, who will ask again. */
  keep(person: string, profile: Profile | null): void {
    this.#kept.set(person, { profile, at: this.#clock.now().getTime() });
    this.#sweep ??= setTimeout(() => this.#kept.clear(), KEPT_MS).unref();
    this.#sweep.refresh();
  }

  forget(person: string): void {
    this.#kept.delete(person);
  }

  #dispatch(): void {
    const now = performance.now();
    const { urgent, refresh } = this.#queued;
    this.#calls = this.#calls.slice(-CALLS_FOR_REFRESHES).filter((at) => at > now - 60_000);
    for (const queue of now < this.#pausedUntil ? [] : [urgent, refresh]) {
      for (const person of queue) {
        if (this.#inFlight >= MAX_IN_FLIGHT || (queue === refresh && this.#calls.length >= CALLS_FOR_REFRESHES)) break;
        queue.delete(person);
        void this.#askFor(person, queue);
      }
    }
    const [oldest] = this.#lookups.values();
    if (!oldest) return;
    const isBehind = now < this.#pausedUntil || refresh.size > 0 || now - (oldest.askedAt ?? now) > SLOW_MS;
    const { running, coversUpTo, againAt } = this.#list;
    const mayList = !running && now >= againAt && this.#lastWantedAt > coversUpTo;
    if (mayList && isBehind) void this.#readList();
    this.#tick ??= setTimeout(() => {
      this.#tick = undefined;
      this.#dispatch();
    }, TICK_MS).unref();
  }

  async #askFor(person: string, queue: Set<string>): Promise<void> {
    const askedAt = performance.now();
    Object.assign(this.#lookups.get(person) ?? {}, { askedAt });
    this.#calls.push(askedAt);
    this.#inFlight += 1;
    try {
      const found = await unlessHidden(this.#client.users.info({ user: person, include_locale: true }));
      this.#take(person)?.resolve(found?.user ? toProfile(found.user, this.#enterprise) : null);
    } catch (error) {
      const ms = retryAfterMs(error);
      if (ms === null) this.#take(person)?.reject(error);
      else this.#pausedUntil = performance.now() + ms;
      if (this.#lookups.has(person)) queue.add(person);
    }
    this.#inFlight -= 1;
    this.#dispatch();
  }

  /** People from other organisations are not in the list, so whoever it lacks stays queued for `users.info`. */
  async #readList(): Promise<void> {
    const began = performance.now();
    this.#list.running = true;
    let cursor: string | undefined;
    let restMs = BETWEEN_LISTS_MS;
    while (this.#lookups.size > 0 || performance.now() - this.#lastWantedAt < CROWD_GONE_MS) {
      try {
        cursor = await this.#readPage(cursor);
        if (cursor) continue;
        this.#list.coversUpTo = began;
      } catch (error) {
        const ms = retryAfterMs(error);
        if (ms !== null) {
          await sleep(ms, undefined, { ref: false });
          continue;
        }
        restMs *= 3;
      }
      break;
    }
    Object.assign(this.#list, { running: false, againAt: performance.now() + restMs });
  }

  /** Returns the next page's cursor. */
  async #readPage(cursor: string | undefined): Promise<string | undefined> {
    const page = await this.#client.users.list({ cursor, limit: PAGE_SIZE, include_locale: true });
    for (const user of (page.members ?? []) as SlackUser[]) {
      if (!user.id) continue;
      const profile = toProfile(user, this.#enterprise);
      this.keep(user.id, profile);
      this.#take(user.id)?.resolve(profile);
    }
    return page.response_metadata?.next_cursor;
  }

  #take(person: string): Lookup | undefined {
    const lookup = this.#lookups.get(person);
    this.#lookups.delete(person);
    this.#queued.urgent.delete(person);
    this.#queued.refresh.delete(person);
    return lookup;
  }
}
