import { batched } from '../../lib/async/batch.ts';
import { waitAtMost } from '../../lib/async/deadline.ts';
import type { Language } from '../../lib/text/language.ts';
import { isValidZone } from '../../lib/time/due.ts';
import type { Clock } from '../clock.ts';
import { json } from '../database/json.ts';
import type { Db } from '../database/schema.ts';
import type { Standing } from '../types/access.ts';
import type { Person, Preferences, Profile, ProfileSource, Visitor } from '../types/person.ts';
import type { Identity, Origin } from '../types/request.ts';
import { isService, serviceName } from '../types/service-account.ts';
import { SlackBusy } from '../types/slack-busy.ts';
import { NewcomerPace } from './newcomer-pace.ts';
import { findPeople, type PersonRow as Row, type Seen, savePeople } from './people-store.ts';

// Under a day, so that each daily digest finds it due. Slack may not announce an automatic change of zone.
const REFRESH_MS = 23 * 3600_000;
const REFRESH_WAIT_MS = 500;
/** Longer than a task sleeps while it waits for Slack. */
const WAITED_FOR_MS = 60_000;

/** With an `origin`, a request has come from them. */
export type Arrival = Visitor & { origin?: Pick<Origin, 'channel' | 'direct'> };

interface PeopleDependencies {
  db: Db;
  chat: ProfileSource;
  clock: Clock;
  onZoneChange(who: Identity): Promise<void>;
}

/** Who people are. Slack is asked once for each, and then daily, while what is known holds. */
export class People {
  readonly #deps: PeopleDependencies;
  readonly #find = batched((people: Identity[]) => findPeople(this.#deps.db, people));
  readonly #store = batched((people: Seen[]) => savePeople(this.#deps.db, people));
  readonly #pace = new NewcomerPace();
  readonly #refreshing = new Set<string>();
  readonly #waitedFor = new Map<string, NodeJS.Timeout>();

  constructor(deps: PeopleDependencies) {
    this.#deps = deps;
  }

  async load(who: Identity): Promise<Person> {
    return toPerson((await this.#current(who)) ?? unknownRow(who));
  }

  /** `standing` is null if Slack withholds the profile. It throws `SlackBusy` for a newcomer whom Slack may yet describe. */
  async identify(visitor: Arrival): Promise<{ person: Person; standing: Standing | null }> {
    const row = (await this.#current(visitor)) ?? unknownRow(visitor);
    // A profile with no team rules out a guest, and what came with the request tells an outsider.
    const byRequest = visitor.seemsOutside ? 'outsider' : 'member';
    // A colleague has a member's roles. They differ only in the channels that they can read.
    const standing = row.standing === 'colleague' ? 'member' : (row.standing ?? byRequest);
    return { person: toPerson(row), standing: isEstablished(row) ? standing : null };
  }

  /** Whether a request of theirs has lately had to wait for their profile. */
  wasWaitedFor(who: Identity): boolean {
    return this.#waitedFor.has(keyOf(who));
  }

  /** The person as last seen, without asking Slack. */
  async peek(who: Identity): Promise<Person | null> {
    const known = await this.#find(who);
    return known ? toPerson(known) : null;
  }

  /** Takes in a changed profile, if the person has ever used Errand. */
  async update(who: Identity, profile: Profile): Promise<void> {
    this.#deps.chat.forgetProfile(who.person);
    const known = await this.#find(who);
    if (known) await this.#save(who, profile, known);
  }

  async rememberLanguage(who: Identity, lastLanguage: Language): Promise<void> {
    await this.#change(who).set({ lastLanguage }).execute();
  }

  async savePreferences(who: Identity, preferences: Preferences): Promise<void> {
    await this.#change(who)
      .set({ preferences: json(preferences) })
      .execute();
  }

  /** Undefined if Slack withholds the profile of someone it has never described. */
  async #current(who: Arrival): Promise<Row | undefined> {
    if (isService(who.person)) return { ...unknownRow(who), name: serviceName(who.person), standing: 'member' };
    const known = await this.#find(who);
    if (!known || !isEstablished(known)) return this.#meet(who, known);
    const now = this.#deps.clock.now().getTime();
    const key = keyOf(who);
    if (now - known.refreshedAt.getTime() < REFRESH_MS || this.#refreshing.has(key)) return known;
    // Alone, a refresh is worth a moment, so that a change which Slack did not announce counts at once.
    const isAlone = this.#refreshing.size === 0;
    this.#refreshing.add(key);
    let latest = known;
    const refreshed = this.#deps.chat
      .refreshProfile(who.person)
      .then(async (profile) => {
        if (profile) latest = await this.#save(who, profile, await this.#find(who));
      })
      // The known profile holds, and the next request tries again.
      .catch(() => {})
      .finally(() => this.#refreshing.delete(key));
    if (isAlone) await waitAtMost(refreshed, REFRESH_WAIT_MS);
    return latest;
  }

  async #meet(who: Arrival, known: Row | undefined): Promise<Row | undefined> {
    const { chat, clock } = this.#deps;
    const key = keyOf(who);
    const turnInMs = who.origin ? this.#pace.waitMs(key, clock.now().getTime(), chat.isLimitingProfiles()) : 0;
    const asking =
      turnInMs > 0 ? Promise.reject(new SlackBusy('many people came at once', { turnInMs })) : chat.profile(who.person);
    const profile = await asking.catch((error: unknown) => {
      clearTimeout(this.#waitedFor.get(key));
      this.#waitedFor.set(
        key,
        setTimeout(() => this.#waitedFor.delete(key), Math.max(turnInMs, 0) + WAITED_FOR_MS).unref(),
      );
      throw error;
    });
    return profile ? this.#save(who, profile, known) : known;
  }

  #change({ workspace, person }: Identity) {
    return this.#deps.db.updateTable('people').where('workspace', '=', workspace).where('id', '=', person);
  }

  async #save(who: Identity, profile: Profile, known: Row | undefined): Promise<Row> {
    const row = await this.#store({
      workspace: who.workspace,
      id: who.person,
      name: profile.name,
      slackZone: profile.zone && isValidZone(profile.zone) ? profile.zone : (known?.slackZone ?? null),
      locale: profile.locale ?? known?.locale ?? null,
      standing: standingOf(profile, who.workspace),
      refreshedAt: this.#deps.clock.now(),
    });
    if (known && toPerson(known).zone !== toPerson(row).zone) await this.#deps.onZoneChange(who);
    return row;
  }
}

function keyOf({ workspace, person }: Identity): string {
  return `${workspace}:${person}`;
}

/** A row that is dated 1970 holds only a name, as for someone who was mentioned. */
function isEstablished({ standing, refreshedAt }: Row): boolean {
  return standing !== null || refreshedAt.getTime() > 0;
}

function unknownRow({ workspace, person: id }: Identity): Row {
  const unknown = { slackZone: null, locale: null, standing: null, lastLanguage: null, refreshedAt: new Date(0) };
  return { workspace, id, name: id, preferences: { zone: null, language: null }, ...unknown };
}

export function standingOf(
  { reachable, account, teams = [], inOrganisation }: Profile,
  workspace: string,
): Standing | null {
  if (!reachable) return 'deactivated';
  const isElsewhere = teams.length > 0 && !teams.includes(workspace);
  if (account === 'stranger' || (isElsewhere && !inOrganisation)) return 'outsider';
  if (account === 'guest') return 'guest';
  return teams.includes(workspace) ? 'member' : inOrganisation ? 'colleague' : null;
}

function toPerson(row: Row): Person {
  return {
    workspace: row.workspace,
    id: row.id,
    name: row.name,
    zone: row.preferences.zone ?? row.slackZone ?? 'UTC',
    locale: row.locale,
    language: row.preferences.language ?? row.lastLanguage ?? (row.locale?.startsWith('zh') ? 'zh' : 'en'),
    preferences: row.preferences,
  };
}
