import { type Access, RoleUnknown } from '../access/access.ts';
import type { PeopleIn } from '../access/people-in.ts';
import { isChannel, isGroup } from '../config/access.ts';
import type { Services } from '../services.ts';
import { approvalRuleFor } from '../tools/rules.ts';
import { denial, mayCall, mayRun } from '../types/access.ts';
import { REJECT } from '../types/ask.ts';
import type { Visitor } from '../types/person.ts';
import { isService } from '../types/service-account.ts';
import type { ToolCall } from '../types/tool.ts';
import type { Workflows } from '../types/workflow.ts';
import type { Decider } from './answers.ts';
import { isPublic } from './route.ts';
import { asksOf, type StoredAsk } from './store/asks.ts';
import { effectsOf } from './store/changes.ts';
import { findTask } from './store/find.ts';

// Who besides its requester may decide a task's asks, and press its buttons. Slack may be asked, so never in a transaction.

export interface Authority extends Pick<Services, 'db' | 'access' | 'chat' | 'config' | 'host'> {
  workflows: Workflows;
  peopleIn: PeopleIn;
}

/** Whether they may make this choice now, and who else may. `who` has a role. It throws `RoleUnknown` if Slack must say. */
export async function standingIn(
  authority: Authority,
  who: Visitor,
  ask: StoredAsk,
  choice: string,
): Promise<Pick<Decider, 'mayDecide' | 'current' | 'lapsed'>> {
  const { access, config, peopleIn } = authority;
  const wasSent = ask.deciders.includes(who.person);
  if (isService(who.person)) return { mayDecide: false };
  // Whoever may retry or roll back the task may also say what became of its write.
  if (
    ask.kind === 'unknown_outcome' &&
    !wasSent &&
    !ask.question.private &&
    (await isColleague(authority, who, ask.taskId))
  )
    return { mayDecide: true };
  if (ask.deciders.join() === ask.requester && !ask.question.deciders) return { mayDecide: wasSent };
  const named = ask.question.deciders;
  const call = ask.kind === 'approval' && !Array.isArray(ask.call) ? ask.call : null;
  // A tool's approvers are those of the config as it is now. A plan keeps its own.
  const rule = call ? approvalRuleFor(call, config().tools) : undefined;
  const by = rule?.by ?? (call && !named?.by.some(isChannel) ? undefined : named?.by);
  if (!by) return { mayDecide: wasSent && (who.person === ask.requester || (await access.mayDecide(who, ask))) };

  const except = named?.except ?? (rule?.secondPerson ? [ask.requester] : []);
  if (except.includes(who.person)) return { mayDecide: false };
  const unlisted = await unlistedGroupsIn(access, by);
  const current = (await peopleIn(by.filter((name) => !unlisted.includes(name)))).filter((id) => !except.includes(id));
  // An earlier yes counts only while its giver could still say it.
  const isStanding = async (person: string): Promise<boolean> =>
    !except.includes(person) &&
    (current.includes(person) || by.some(isChannel)) &&
    (await access.roleOf({ workspace: who.workspace, person })) !== null;
  const standing = await Promise.all((ask.approvedBy ?? []).map(isStanding));
  const lapsed = ask.approvedBy?.filter((_person, index) => !standing[index]);
  const mayDecide = await isAmong(authority, who, ask, by, current);
  const [group] = unlisted;
  if (!group) return { mayDecide, current, lapsed };
  // The group may hold the person who is turned away, or the one whose approval would be dropped.
  const isInDoubt = !mayDecide || (choice !== REJECT && Boolean(lapsed?.length));
  if (isInDoubt && ask.status === 'pending') throw new RoleUnknown(group, (await access.identify(who)).language);
  return { mayDecide, lapsed };
}

async function isAmong(
  authority: Authority,
  who: Visitor,
  ask: StoredAsk,
  by: string[],
  current: string[],
): Promise<boolean> {
  if (by.includes(who.person)) return true;
  // Whoever can edit a group must not be able to make a guest an approver.
  if (current.includes(who.person)) return (await authority.access.roleOf(who)) !== 'guest';
  const channel = by.find(isChannel);
  return channel !== undefined && isOfTeam(authority, who, channel, [ask.call ?? []].flat());
}

/** Reads the groups afresh, and gives those for which that failed. */
async function unlistedGroupsIn(access: Access, names: string[]): Promise<string[]> {
  const groups = names.filter(isGroup);
  const listings = await Promise.all(groups.map((group) => access.groupMembers(group, { fresh: true })));
  return groups.filter((_group, index) => listings[index] === null);
}

/** Whether the task is work in a channel of theirs, and their role would let them do all of it themselves. */
export async function isColleague(authority: Authority, who: Visitor, taskId: string): Promise<boolean> {
  const { db, workflows, access } = authority;
  const task = await findTask(db, { id: taskId, workspace: who.workspace });
  const { channel } = task?.request.origin ?? {};
  if (!task?.checkpoint || !channel || task.person === who.person || !isPublic(task.request, task.checkpoint.route))
    return false;
  const workflow = workflows.get(task.decision?.workflow ?? '');
  if (!workflow || (workflow.significance ?? 'work') !== 'work') return false;
  if (!mayRun(await access.identify({ ...who, origin: task.request.origin }), workflow)) return false;
  const asked = (await asksOf(db, taskId)).flatMap(({ call }) => call ?? []);
  const shown = task.checkpoint.steps.flatMap(({ calls = [] }) => calls.map(({ tool }) => ({ tool, args: {} })));
  return isOfTeam(authority, who, channel, [...asked, ...(await effectsOf(db, taskId)), ...shown]);
}

async function isOfTeam(
  { access, host, chat }: Authority,
  who: Visitor,
  channel: string,
  calls: ToolCall[],
): Promise<boolean> {
  const person = await access.identify({ ...who, origin: { channel, direct: false } });
  const allows = ({ tool: name, args }: ToolCall): boolean => {
    const tool = host.known(name);
    const project = tool?.projectOf(args);
    return mayCall(person, tool ?? { name }) && (project === undefined || denial(person, 'projects', project) === null);
  };
  if (!person.rights || person.rights.role === 'guest' || isService(person.id) || !calls.every(allows)) return false;
  return chat.isMember(person.id, channel);
}
