import type { Caller } from '../../src/core/types/tool.ts';
import { refuse } from './refuse.ts';

/** Slack's public and private channels. People start with U or W, and direct messages with D. */
const CHANNEL_ID = /^[CG]\w+$/;

export type IsMember = (person: string, channel: string) => Promise<boolean>;

/** A caller, and a list that is open to them. */
export interface Access {
  caller: Caller;
  workspace: string;
  list: string;
  shared: boolean;
}

export async function checkAccess(caller: Caller | null, named: string | null, isMember: IsMember): Promise<Access> {
  if (!caller) refuse('not_a_member', 'The call does not say who is asking, so no list is open to it.');
  const list = named ?? caller.person;
  const shared = list !== caller.person;
  if (shared && !(CHANNEL_ID.test(list) && (list === caller.channel || (await isMember(caller.person, list))))) {
    refuse('not_a_member', 'You can use your own list, and the lists of the channels that you are in.');
  }
  return { caller, workspace: caller.workspace, list, shared };
}
