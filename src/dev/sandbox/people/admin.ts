/** What a workspace's admin does to the app. */
import { eventCallback } from '../delivery/event-sender.ts';
import { APP } from '../identity.ts';
import type { Workspace } from '../workspace.ts';

/** Slack announces the end of a bot token, and only closes the sockets of an app-level one. */
export async function revokeToken(which: 'bot' | 'app', workspace: Workspace): Promise<void> {
  const { installation, sender } = workspace;
  if (which === 'bot') {
    installation.deadTokens.set(APP.botToken, 'token_revoked');
    await announce('tokens_revoked', { tokens: { oauth: [], bot: [APP.botUserId] } }, workspace);
  } else {
    installation.deadTokens.set(APP.appToken, 'invalid_auth');
    sender.sockets.drop();
  }
}

/** The app-level token belongs to no workspace, so the sockets stay open. */
export async function uninstall(workspace: Workspace): Promise<void> {
  workspace.installation.deadTokens.set(APP.botToken, 'account_inactive');
  await announce('app_uninstalled', {}, workspace);
}

async function announce(type: string, fields: object, { installation, sender, history }: Workspace): Promise<void> {
  if (installation.hears(type)) await sender.publish(eventCallback({ type, event_ts: history.nextTs(), ...fields }));
}
