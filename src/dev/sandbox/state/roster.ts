import type { Directory } from '../content/typed-text.ts';
import { APP, randomId } from '../identity.ts';
import type { Channel, Person, UserGroup } from '../model.ts';
import type { Store } from './store.ts';
import type { Table } from './table.ts';

const GENERAL = 'C0GENERAL';

const SAMPLE_PEOPLE: Person[] = [
  { id: 'U0NEWYORK', name: 'newyork', displayName: 'New York teammate', tz: 'America/New_York', locale: 'en-US' },
  { id: 'U0SHANGHAI', name: 'shanghai', displayName: 'Shanghai teammate', tz: 'Asia/Shanghai', locale: 'zh-CN' },
  { id: 'U0BERLIN', name: 'berlin', displayName: 'Berlin teammate', tz: 'Europe/Berlin', locale: 'en-GB' },
];

const SAMPLE_CHANNELS = [
  { id: GENERAL, name: 'general', botIsMember: true },
  { id: 'C0TEAM', name: 'team', botIsMember: true },
  { id: 'C0RANDOM', name: 'random', botIsMember: false },
];

/** The workspace's people and channels. */
export class Roster implements Directory {
  readonly people: Table<Person>;
  readonly channels: Table<Channel>;
  readonly groups: Table<UserGroup>;

  constructor(store: Store) {
    this.people = store.table('people');
    this.channels = store.table('channels');
    this.groups = store.table('groups');
    const members = SAMPLE_PEOPLE.map((person) => person.id);
    for (const channel of SAMPLE_CHANNELS) if (!this.channels.get(channel.id)) this.addChannel({ ...channel, members });
    for (const person of SAMPLE_PEOPLE) if (!this.people.get(person.id)) this.addPerson(person);
  }

  addPerson(person: Person): void {
    const dm = dmIdOf(person.id);
    this.addChannel({ id: dm, name: 'directmessage', members: [person.id], botIsMember: true, dmWith: person.id });
    this.people.set(person.id, { ...person });
    if (!person.guest && teamOf(person) === APP.teamId) this.enter(person.id, GENERAL);
  }

  addChannel(channel: Channel): void {
    this.channels.set(channel.id, { ...channel, members: [...channel.members] });
  }

  person(id: string): Person {
    const person = this.people.get(id);
    if (!person) throw new Error(`The sandbox has no person ${id}.`);
    return person;
  }

  channel(id: string): Channel {
    const channel = this.channels.get(id);
    if (!channel) throw new Error(`The sandbox has no channel ${id}.`);
    return channel;
  }

  dmChannel(user: string): Channel {
    return this.channel(dmIdOf(this.person(user).id));
  }

  /** A DM between two people has an id like any other DM's, but does not exist for the bot. */
  openConversation(ids: string[]): string {
    const members = ids.filter((id) => id !== APP.botUserId);
    const groupDm = ids.length > 2;
    const name = groupDm ? `mpdm-${members.map((id) => this.person(id).name).join('--')}-1` : 'directmessage';
    const id = randomId(groupDm ? 'C' : 'D');
    this.addChannel({ id, name, members, botIsMember: groupDm && members.length < ids.length, private: true, groupDm });
    return id;
  }

  /** Writing in a public channel joins it. */
  enter(user: string, channelId: string): Channel {
    const channel = this.channel(channelId);
    if (channel.members.includes(this.person(user).id)) return channel;
    if (!isVisibleTo(channel, user)) throw new Error(`${user} is not a member of ${channelId}.`);
    this.addChannel({ ...channel, members: [...channel.members, user] });
    return this.channel(channelId);
  }

  isSharedOutside(channel: Channel): boolean {
    return channel.members.some((id) => isOutsider(this.people.get(id)));
  }

  userIdByName(name: string): string | undefined {
    return name === APP.botName
      ? APP.botUserId
      : this.people.all().find((each) => each.name.toLowerCase() === name)?.id;
  }

  channelIdByName(name: string): string | undefined {
    return this.channels.all().find((channel) => !channel.id.startsWith('D') && channel.name === name)?.id;
  }
}

export function isVisibleTo(channel: Channel, user: string): boolean {
  return channel.members.includes(user) || !(channel.private || channel.dmWith);
}

export function isOutsider(person: Person | undefined): boolean {
  return teamOf(person) !== APP.teamId && person?.enterpriseId !== APP.enterpriseId;
}

export function teamOf(person: Person | undefined): string {
  return person?.teamId ?? APP.teamId;
}

function dmIdOf(user: string): string {
  return `D${user.slice(1)}`;
}
