import { isChannel, isGroup } from '../config/access.ts';
import { isService } from '../types/service-account.ts';
import type { Access } from './access.ts';

/** The people for whom a name with this prefix stands now, such as whoever is on call for `rota:oncall`. */
export type Group = (name: string) => Promise<string[]>;

/** A channel, or a user group that Slack will not list, stands for nobody here. */
export type PeopleIn = (names: string[], options?: { fresh: boolean }) => Promise<string[]>;

export function createPeopleIn(access: Access, groups: Record<string, Group>): PeopleIn {
  return async (names, options) => {
    const found = names.map(async (name) => {
      const [prefix = '', rest] = name.split(':');
      if (rest !== undefined) return Object.hasOwn(groups, prefix) ? (groups[prefix]?.(rest) ?? []) : [];
      if (isGroup(name)) return (await access.groupMembers(name, options)) ?? [];
      return isChannel(name) || isService(name) ? [] : [name];
    });
    return [...new Set((await Promise.all(found)).flat())];
  };
}
