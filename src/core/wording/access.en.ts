import type { Restricted, Role } from '../types/access.ts';

const KINDS: Record<Restricted, string> = { tools: 'tool', workflows: 'workflow', projects: 'project' };
const schedules = (count: number): string => (count === 1 ? '1 schedule' : `${count} schedules`);

export const accessEn = {
  authorGone: (author: string) =>
    `A reminder or digest that ${author} set for this channel was not sent, because they can no longer use Errand. Find it with /todo team list, delete it and set it again.`,
  noAccess: 'You do not have access to Errand. An admin of this workspace can give it to you.',
  profileWithheld:
    'You do not have access to Errand. Slack will not show me your profile, so I cannot tell whether you are a member here. An admin should check your account, and the app’s scope users:read.',
  profileAwaited: (detail: string) =>
    `Slack has not told me who you are yet (${detail}), so nothing was done. Try again in a minute.`,
  waitingForProfile: (detail: string) =>
    `Slack has not told me who you are yet (${detail}). Your request is saved, and I will take it up when it does.`,
  slackGaveNoAnswer: (detail: string) => `I have waited for an hour, and Slack has not answered (${detail}).`,
  groupUnknown: (group: string) =>
    `I cannot tell what you may do, because Slack will not list the user group ${group}. An admin should check its id, and the app’s scope usergroups:read.`,
  adminsOnly: 'Only an admin can do that.',
  notForRole: (kind: Restricted, name: string, role: Role): string =>
    `The ${KINDS[kind]} ${name} is not allowed for your role (${role}). An admin can change that.`,
  notHere: (kind: Restricted, name: string) =>
    `The ${KINDS[kind]} ${name} is not allowed in this conversation. An admin can change that.`,
  cancelledBy: (admin: string) => `Cancelled by ${admin}, an admin.`,
  retriedBy: (admin: string) => `Retried by ${admin}, an admin.`,
  help: 'For admins: `/errand audit`  `freeze`  `unfreeze`  `takeover @name`',

  spending: {
    name: (whose: 'person' | 'workspace', period: 'day' | 'month'): string =>
      `${whose === 'person' ? 'Your' : 'The workspace’s'} ${period === 'day' ? 'daily' : 'monthly'} limit`,
    tokens: (count: string) => `${count} tokens`,
    reached: (limit: string, amount: string, until: string) =>
      `${limit} on spending (${amount}) is used up, so I cannot use a model until ${until}. An admin can raise it.`,
    none: (limit: string, amount: string) =>
      `${limit} on spending is ${amount}, so I cannot use a model. An admin can raise it.`,
    limitOf: (limit: string, amount: string) => `${limit}: ${amount}`,
    used: (amount: string) => `${amount} so far`,
    usedUp: 'used up',
    resets: (when: string) => `starts again ${when}`,
  },

  freeze: {
    title: 'Freeze outside writes',
    liftTitle: 'Unfreeze outside writes',
    frozen: 'Outside writes and publications are frozen, even those already approved. Reads and to-dos go on.',
    howToLift: '/errand unfreeze lifts it.',
    lifted: 'Outside writes are allowed again. Tasks that were stopped go on when someone presses Retry.',
    notFrozen: 'Nothing is frozen.',
    stopped: (tool: string, admin: string, reason: string): string =>
      `${admin} has frozen outside writes${reason && ` (${reason})`}, so ${tool} was not called. Press Retry once the freeze is lifted.`,
  },

  takeover: {
    title: 'Take over schedules',
    usage: 'Say whose schedules to take over: /errand takeover @name, or their member id.',
    own: 'Those are your own schedules.',
    none: (owner: string) => `${owner} has no schedules.`,
    tooMany: (count: number, limit: number) =>
      `With ${schedules(count)} more you would have over ${limit}. Remove some of your own first.`,
    ask: (owner: string, count: number) => `Take over ${schedules(count)} from ${owner}?`,
    caution: 'They will run as you, with your rights and in your time zone. One in a channel needs you to be in it.',
    confirm: 'Take over',
    done: (owner: string, count: number) => `You have taken over ${schedules(count)} from ${owner}.`,
    told: (admin: string, count: number) => `${admin}, an admin, has taken over ${schedules(count)} of yours.`,
  },

  audit: {
    title: 'Audit log',
    usage:
      'Write /errand audit, then any of: “@name”, a page number, and one of “approvals”, “refusals”, “writes”, “publications”, “admin”.',
    empty: 'Nothing is on record for that.',
    older: 'Older',
    newer: 'Newer',
    frozen: (admin: string, since: string) => `Outside writes are frozen: by ${admin}, since ${since}.`,
    task: (id: string) => `task ${id}`,
    requester: (person: string) => `asked for by ${person}`,
    owner: (person: string) => `belonged to ${person}`,
    refusedBy: (cause: string) => `by ${cause}`,
    action: {
      approved: 'approved',
      rejected: 'rejected',
      refused: 'was refused',
      writing: 'began a write, outcome unknown:',
      wrote: 'wrote with',
      published: 'published',
      withdrawn: 'withdrew',
      confirmed_figure: 'confirmed a figure in',
      admin: 'as an admin:',
    },
    outcome: {
      failed: 'tried a write that failed:',
      assumed: 'wrote, by their own word, with',
      skipped: 'skipped a write, outcome unknown:',
    },
  },
};
