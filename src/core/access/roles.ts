import { type AccessConfig, isGroup } from '../config/access.ts';
import { type Allowance, type Rights, ROLES, type Role, type Standing } from '../types/access.ts';
import type { Origin } from '../types/request.ts';
import type { GroupMembers } from './user-groups.ts';

export type RequestPlace = Pick<Origin, 'channel' | 'direct'>;

const CROWDS: Partial<Record<Standing, string>> = { guest: 'guests', outsider: 'outsiders' };

/** The config's roles, read with the members that its groups have now. */
export class Roles {
  readonly #admins: string[];
  readonly #config: AccessConfig;
  readonly #groups: GroupMembers;

  constructor(config: { admins: string[]; access: AccessConfig }, groups: GroupMembers) {
    this.#admins = config.admins;
    this.#config = config.access;
    this.#groups = groups;
  }

  /** Those named, by themselves or by a group. */
  holders(role: Role): string[] {
    return [...new Set(this.#named(role).flatMap((id) => (isGroup(id) ? (this.#groups.get(id) ?? []) : id)))];
  }

  roleOf(person: string, standing: Standing): Role | null {
    if (standing === 'deactivated') return null;
    const role = ROLES.find((one) => this.#holds(one, person, standing)) ?? this.#usualRole(standing);
    return role === 'guest' && !this.#config.roles.guest.workflows?.length ? null : role;
  }

  /** A group that could not be read, and that may let this member in, or make them a guest. */
  groupInDoubt(person: string, standing: Standing): string | undefined {
    if (standing !== 'member' || ROLES.some((role) => this.#holds(role, person, standing))) return undefined;
    const deciding: readonly Role[] = this.#config.roles.member.people ? ROLES : ['guest'];
    return deciding.flatMap((role) => this.#named(role)).find((id) => this.#groups.get(id) === null);
  }

  rightsOf(person: string, role: Role, place: RequestPlace | undefined): Rights {
    const { channels } = this.#config;
    const others = (of: Role): string[] => this.holders(of).filter((id) => id !== person);
    const approvers = others('approver');
    return {
      role,
      ofRole: this.#allowance(role),
      ofPlace: channels[place?.channel && !place.direct ? place.channel : 'direct'] ?? channels.other ?? {},
      secondPeople: approvers.length > 0 ? approvers : others('admin'),
      noAdmins: this.#named('admin').length === 0,
    };
  }

  #named(role: Role): string[] {
    return [...(role === 'admin' ? this.#admins : []), ...(this.#config.roles[role].people ?? [])];
  }

  /** Whoever can edit a group must not be able to raise a guest or an outsider above the role of guest. */
  #holds(role: Role, person: string, standing: Standing): boolean {
    const byGroup = standing === 'member' || role === 'guest';
    return this.#named(role).some(
      (id) => id === person || id === CROWDS[standing] || (byGroup && this.#groups.get(id)?.includes(person)),
    );
  }

  #usualRole(standing: Standing): Role | null {
    if (standing !== 'member') return null;
    return this.#config.roles.member.people ? 'guest' : 'member';
  }

  #allowance(role: Role): Allowance {
    const { roles } = this.#config;
    const unlessSet: Record<Role, Allowance> = {
      admin: {},
      approver: roles.member,
      member: {},
      guest: { tools: [], workflows: [], projects: [] },
    };
    const { tools, workflows, projects } = { ...unlessSet[role], ...roles[role] };
    return { tools, workflows, projects };
  }
}
