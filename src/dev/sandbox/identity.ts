import { randomBytes } from 'node:crypto';

/** Fixed, so that a bot's stored data still fits after a restart. None of it opens anything outside the sandbox. */
export const APP = {
  id: 'A0ERRAND',
  teamId: 'T0SANDBOX',
  /** The organisation, when the workspace is on Enterprise Grid. */
  enterpriseId: 'E0SANDBOX',
  teamName: 'Errand sandbox',
  teamDomain: 'sandbox',
  botId: 'B0ERRAND',
  botUserId: 'U0ERRAND',
  botName: 'errand',
  botToken: 'xoxb-sandbox',
  appToken: 'xapp-sandbox',
  signingSecret: 'sandbox-signing-secret',
} as const;

/** It writes notices into any conversation, with no `bot_id`, and its profile does not call it a bot. */
export const SLACKBOT = 'USLACKBOT';

export function randomId(prefix: string): string {
  return prefix + randomBytes(6).toString('hex').toUpperCase();
}
