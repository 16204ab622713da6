import { APP, SLACKBOT } from '../identity.ts';
import type { Person } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import { teamOf } from '../state/roster.ts';
import { localeOf, type Wire, wireUser } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { agentMethods } from './agents.ts';
import { type Args, type Method, required } from './arguments.ts';
import { chatMethods } from './chat.ts';
import { conversationMethods, page } from './conversations.ts';
import { fileMethods } from './files.ts';
import { viewMethods } from './views.ts';

const BOT: Person = { id: APP.botUserId, name: APP.botName, displayName: 'Errand' };

/** An app-level token in Slack's own form, which holds the id of its app. */
const APP_TOKEN = /^xapp-1-(A[A-Z\d]+)-\d+-sandbox$/;

const BUILT_IN: Person[] = [BOT, { id: SLACKBOT, name: 'slackbot', displayName: 'Slackbot' }];

/** By a method's name, or its start. Those of a conversation depend on its kind. */
const SCOPES = Object.entries({
  'agents.': 'assistant:write',
  'bots.info': 'users:read',
  'chat.post': 'chat:write',
  'conversations.open': 'im:write',
  'files.info': 'files:read',
  'files.getUploadURLExternal': 'files:write',
  'usergroups.': 'usergroups:read',
  'users.info': 'users:read',
  'users.list': 'users:read',
});

function userFor(person: Person, args: Args, { now, enterpriseId }: Workspace): Wire {
  return { ...wireUser(person, now(), enterpriseId), locale: args.include_locale ? localeOf(person) : undefined };
}

const accountMethods: Record<string, Method> = {
  'auth.test': (_, { baseUrl, enterpriseId }) => ({
    url: baseUrl,
    enterprise_id: enterpriseId,
    team: APP.teamName,
    team_id: APP.teamId,
    user: APP.botName,
    user_id: APP.botUserId,
    bot_id: APP.botId,
    is_enterprise_install: false,
  }),

  'apps.connections.open': (_, { baseUrl, sender }) => ({
    url: `${baseUrl.replace('http', 'ws')}link?ticket=${sender.sockets.tickets.issue(null)}`,
  }),

  'bots.info': (args) => {
    if (args.bot === undefined) return {};
    if (args.bot !== APP.botId) throw new SlackError('bot_not_found');
    return { bot: { id: APP.botId, app_id: APP.id, user_id: APP.botUserId, name: APP.botName, deleted: false } };
  },

  'users.info': (args, workspace) => {
    const id = required(args, 'user');
    const person = BUILT_IN.find((one) => one.id === id) ?? workspace.roster.people.get(id);
    if (!person) throw new SlackError('user_not_found');
    return { user: userFor(person, args, workspace) };
  },

  // It has guests, bots and deactivated accounts, but nobody from another organisation.
  'users.list': (args, workspace) => {
    const own = [BOT, ...workspace.roster.people.all()].filter((person) => teamOf(person) === APP.teamId);
    const { items, response_metadata } = page(own, ({ id }) => id, args);
    return { members: items.map((person) => userFor(person, args, workspace)), response_metadata };
  },

  'usergroups.users.list': (args, { roster }) => {
    const group = roster.groups.get(required(args, 'usergroup'));
    if (!group) throw new SlackError('no_such_subteam');
    return { users: group.members.filter((id) => !roster.people.get(id)?.deactivated) };
  },
};

const METHODS = new Map(
  Object.entries({
    ...accountMethods,
    ...chatMethods,
    ...agentMethods,
    ...conversationMethods,
    ...viewMethods,
    ...fileMethods,
  }),
);

export function callMethod(name: string, token: string | undefined, args: Args, workspace: Workspace): Wire {
  const method = METHODS.get(name);
  if (!method) throw new SlackError('unknown_method');
  if (!token) throw new SlackError('not_authed');
  const appId = APP_TOKEN.exec(token)?.[1];
  if (appId && name !== 'apps.connections.open') throw new SlackError('not_allowed_token_type');
  // Another app's socket gets none of this app's events, so its address leads nowhere.
  if (appId && appId !== APP.id) return { url: `${workspace.baseUrl.replace('http', 'ws')}link?app_id=${appId}` };
  if (appId) return callMethod(name, APP.appToken, args, workspace);
  if (token !== APP.botToken && token !== APP.appToken) throw new SlackError('invalid_auth');
  if ((token === APP.appToken) !== (name === 'apps.connections.open')) throw new SlackError('not_allowed_token_type');
  const { installation } = workspace;
  const refusal = installation.deadTokens.get(token);
  if (refusal) throw new SlackError(refusal);
  for (const [start, scope] of SCOPES) if (name.startsWith(start)) installation.require(scope);
  return method(args, workspace);
}
