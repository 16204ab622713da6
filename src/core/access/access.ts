import { waitAtMost } from '../../lib/async/deadline.ts';
import type { Language } from '../../lib/text/language.ts';
import type { Clock } from '../clock.ts';
import { groupsNamed } from '../config/access.ts';
import type { Config } from '../config/config-file.ts';
import type { Db } from '../database/schema.ts';
import { Refusal } from '../errors.ts';
import type { Logger } from '../logger.ts';
import { mayStillDecide, type SentAsk } from '../tools/authorise.ts';
import type { ToolHost } from '../tools/host.ts';
import type { Role } from '../types/access.ts';
import type { Chat } from '../types/chat.ts';
import type { Person, Visitor } from '../types/person.ts';
import type { Identity } from '../types/request.ts';
import { isService, type ServiceAccount, serviceId } from '../types/service-account.ts';
import { SlackBusy } from '../types/slack-busy.ts';
import { messages } from '../wording/index.ts';
import { recordAudit } from './audit-store.ts';
import type { Arrival, People } from './people.ts';
import { Roles } from './roles.ts';
import { type GroupMembers, UserGroups } from './user-groups.ts';

const MINUTE_MS = 60_000;
/** Under the 3 s that Slack gives a click. */
const PROFILE_WAIT_MS = 2000;

/** The person has no role. */
export class NoAccess extends Refusal {}

/** Slack has yet to describe a newcomer, and there is no task that could wait for it. */
export class ProfileAwaited extends Refusal {}

/** What the person may do hangs on a user group that Slack will not list. Not a refusal: a task tries again. */
export class RoleUnknown extends Error {
  readonly group: string;

  constructor(group: string, language: Language) {
    super(messages(language).access.groupUnknown(group));
    this.group = group;
  }
}

export function whyNoAccess({ profileWithheld }: Person, language: Language): string {
  const t = messages(language).access;
  return profileWithheld ? t.profileWithheld : t.noAccess;
}

export interface Access {
  /** Null for someone who may not use Errand at all. */
  roleOf(who: Identity): Promise<Role | null>;
  /** The person, with their rights where the request came from, or with none. It may throw `SlackBusy`. */
  identify(who: Arrival): Promise<Person>;
  /** Like `identify`, outside a task. With no role it records the refusal of this `way` in, and throws `NoAccess`. */
  require(who: Arrival, way: string): Promise<Person>;
  /** Whether someone who was asked to approve another's call still may. Slack's groups are read afresh. */
  mayDecide(who: Visitor, ask: SentAsk): Promise<boolean>;
  admins(): Promise<string[]>;
  /** Null if Slack will not list them. */
  groupMembers(group: string, options?: { fresh: boolean }): Promise<string[] | null>;
  serviceAccount(id: string): ServiceAccount | undefined;
}

interface AccessDependencies {
  db: Db;
  chat: Chat;
  clock: Clock;
  log: Logger;
  people: People;
  host: ToolHost;
  config(): Config;
  /** By name: those of the config, and any that features add. */
  serviceAccounts(): Record<string, ServiceAccount>;
}

export function createAccess({
  db,
  chat,
  clock,
  log,
  people,
  host,
  config,
  serviceAccounts,
}: AccessDependencies): Access {
  const groups = new UserGroups({ chat, clock, log });

  async function currentRoles(listed?: GroupMembers): Promise<Roles> {
    const settings = config();
    return new Roles(settings, listed ?? (await groups.membersOf(groupsNamed(settings))));
  }

  function serviceAccount(id: string): ServiceAccount | undefined {
    return Object.entries(serviceAccounts()).find(([name]) => serviceId(name) === id)?.[1];
  }

  async function identify(who: Arrival, listed?: GroupMembers): Promise<Person> {
    const [{ person, standing }, roles] = await Promise.all([people.identify(who), currentRoles(listed)]);
    if (isService(person.id)) {
      const account = serviceAccount(person.id);
      if (!account) return person;
      const { role, channel: _channel, ...own } = account;
      const rights = roles.rightsOf(person.id, role, who.origin);
      return { ...person, rights: { ...rights, ofRole: { ...rights.ofRole, ...own } } };
    }
    if (!standing) return { ...person, profileWithheld: true };
    const group = roles.groupInDoubt(person.id, standing);
    if (group) throw new RoleUnknown(group, person.language);
    const role = roles.roleOf(person.id, standing);
    return role ? { ...person, rights: roles.rightsOf(person.id, role, who.origin) } : person;
  }

  /** A task soon gives up on a profile, to free its worker, and is woken later. A click holds none, and has only now. */
  async function identifyPatiently(who: Arrival): Promise<Person> {
    const until = performance.now() + PROFILE_WAIT_MS;
    try {
      return await identify(who);
    } catch (error) {
      if (!(error instanceof SlackBusy) || !error.answered) throw error;
      if (!(await waitAtMost(error.answered, until - performance.now()))) throw error;
      return identify(who);
    }
  }

  return {
    identify: (who) => identify(who),
    serviceAccount,
    groupMembers: async (group, options) => (await groups.membersOf([group], options)).get(group) ?? null,
    roleOf: async (who) => (await identify(who)).rights?.role ?? null,
    async require(who, way) {
      const found = await identifyPatiently(who).catch((error: unknown) => {
        if (!(error instanceof SlackBusy)) throw error;
        // Their language is not known yet either.
        const said = [messages('en'), messages('zh')].map(({ access }) => access.profileAwaited(error.detail));
        throw new ProfileAwaited(said.join('\n'));
      });
      if (found.rights) return found;
      const { workspace, person } = who;
      const at = clock.now();
      // One entry a minute, however often a program tries.
      const id = `refused:${workspace}:${person}:${way}:${Math.floor(at.getTime() / MINUTE_MS)}`;
      const detail = { by: 'role' };
      await recordAudit(db, { id, workspace, person, at, action: 'refused', subject: way, taskId: null, detail });
      throw new NoAccess(whyNoAccess(found, found.language));
    },
    async mayDecide(who, ask) {
      const listed = await groups.membersOf(groupsNamed(config()), { fresh: true });
      const person = await identify(who, listed);
      if (person.rights !== undefined && mayStillDecide(person, ask, host)) return true;
      const [unlisted] = [...listed].find(([, members]) => members === null) ?? [];
      if (unlisted) throw new RoleUnknown(unlisted, person.language);
      return false;
    },
    admins: async () => (await currentRoles()).holders('admin'),
  };
}
