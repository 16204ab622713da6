import { randomBytes } from 'node:crypto';

/** Fixed, so that a bot's stored data still fits after a restart. None of it opens anything outside the sandbox. */
export const APP = {
  id: 'A0ERRAND',
  teamId: 'T0SANDBOX',
  teamName: 'Errand sandbox',
  teamDomain: 'sandbox',
  botId: 'B0ERRAND',
  botUserId: 'U0ERRAND',
  botName: 'errand',
  botToken: 'xoxb-sandbox',
  appToken: 'xapp-sandbox',
  signingSecret: 'sandbox-signing-secret',
} as const;

export function randomId(prefix: string): string {
  return prefix + randomBytes(6).toString('hex').toUpperCase();
}
