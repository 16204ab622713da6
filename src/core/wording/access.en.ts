import type { Restricted, Role } from '../types/access.ts';

const KINDS: Record<Restricted, string> = { tools: 'tool', workflows: 'workflow', projects: 'project' };
export const accessEn = {
  authorGone: (author: string) =>
    `A reminder or digest that ${author} set for this channel was not sent, because they can no longer use Errand.`,
  noAccess: 'You do not have access to Errand. An admin of this workspace can give it to you.',
  profileWithheld:
    'You do not have access to Errand. Slack will not show me your profile, so I cannot tell whether you are a member here. An admin should check your account, and the app’s scope users:read.',
  profileAwaited: (detail: string) =>
    `Slack has not told me who you are yet (${detail}), so nothing was done. Try again in a minute.`,
  waitingForProfile: (detail: string) =>
    `Slack has not told me who you are yet (${detail}). Your request is saved, and I will take it up when it does.`,
  slackGaveNoAnswer: (detail: string) => `I have waited for an hour, and Slack has not answered (${detail}).`,
  groupUnknown: (group: string) =>
    `I cannot tell what you may do, because Slack will not list the user group ${group}. Try again in a minute. If it goes on, an admin should check its id, and the app’s scope usergroups:read.`,
  adminsOnly: 'Only an admin can do that.',
  notForRole: (kind: Restricted, name: string, role: Role): string =>
    `The ${KINDS[kind]} ${name} is not allowed for your role (${role}). An admin can change that.`,
  notHere: (kind: Restricted, name: string) =>
    `The ${KINDS[kind]} ${name} is not allowed in this conversation. An admin can change that.`,
  cancelledBy: (person: string, isAdmin: boolean) => `Cancelled by ${person}${isAdmin ? ', an admin' : ''}.`,
  retriedBy: (person: string, isAdmin: boolean) => `Retried by ${person}${isAdmin ? ', an admin' : ''}.`,
  pressedBy: (label: string, person: string) => `${person} pressed ${label}.`,
  takenOverBy: (person: string, former: string) => `${person} took this over from ${former}.`,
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

  lacksScope: (scope: string) =>
    `The token lacks the scope "${scope}". Do this yourself in Slack, or create a token that has it: with /errand token, or "errand token create MEMBER --scopes ${scope}" and the others that it needs.`,
};
