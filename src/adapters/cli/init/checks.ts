import type { SlackSettings } from '../../../core/config/settings.ts';
import { createLogger } from '../../../core/logger.ts';
import { messageOf, SetupError } from '../../../lib/errors.ts';
import { hideSecrets, rememberSecrets } from '../../../lib/text/secrets.ts';
import { createClient, errorCode, patiently } from '../../slack/api.ts';
import { oneLine } from '../ask/terminal.ts';
import type { Finding } from '../checkup/finding.ts';
import { tellOfWait } from '../checkup/slack.ts';

export const SECRETS = {
  botToken: { variable: 'SLACK_BOT_TOKEN', flag: '--bot-token', label: 'Bot User OAuth Token', prefix: 'xoxb-' },
  appToken: { variable: 'SLACK_APP_TOKEN', flag: '--app-token', label: 'App-Level Token', prefix: 'xapp-' },
  signingSecret: { variable: 'SLACK_SIGNING_SECRET', flag: '--signing-secret', label: 'Signing Secret', prefix: '' },
} as const;
export type SecretKind = keyof typeof SECRETS;

/** By their start. Slack's check would pass the last two, and Errand would fail later. */
const TOKEN_KINDS = Object.entries({
  'xoxb-': 'the Bot User OAuth Token',
  'xapp-': 'an App-Level Token',
  'xoxp-': "a user's token",
  xoxe: 'a token that expires after 12 hours',
});

/** Takes a secret as it is pasted: bare, in quotes, or with its variable's name. */
export function readSecret(kind: SecretKind, pasted: string): string {
  const { label, prefix } = SECRETS[kind];
  const secret = pasted.replace(/\p{Cf}/gu, '').replace(/^\s*(?:export\s+)?(?:SLACK_\w+=)?["'`]?|["'`]?\s*$/g, '');
  const [start = '', found] = TOKEN_KINDS.find(([start]) => secret.startsWith(start)) ?? [];
  const wanted = `the ${label}${prefix && `, which starts with ${prefix}`}`;
  if (found && start !== prefix) throw new SetupError(`That is ${found}. Errand needs ${wanted}.`);
  if (start !== prefix || !/^[\w-]{8,500}$/.test(secret)) throw new SetupError(`That is not ${wanted}. Copy it whole.`);
  rememberSecrets([secret]);
  return secret;
}

/** Prints what passed, and throws the first failure. */
export function report(findings: Finding[]): void {
  for (const { check, status, detail, fix } of findings) {
    const line = oneLine(hideSecrets(`${check}: ${detail}${fix ? ` ${fix}` : ''}`));
    if (status === 'fail') throw new SetupError(line);
    console.log(`  ${status.padEnd(4)} ${line}`);
  }
}

/** A mistyped admin would leave nobody to hear of faults. */
export async function checkAdmin(slack: SlackSettings, pasted: string): Promise<string> {
  const id = pasted.trim().toUpperCase();
  const howTo = 'In Slack, open your profile and choose ⋮ → Copy member ID.';
  if (!/^[UW][A-Z\d]+$/.test(id)) throw new SetupError(`That is no member id, such as U012AB3CD. ${howTo}`);
  const client = createClient(slack, createLogger('silent', []));
  const { user } = await patiently(() => client.users.info({ user: id }), tellOfWait).catch((error) => {
    if (errorCode(error) === 'user_not_found') throw new SetupError(`This workspace has no member ${id}. ${howTo}`);
    throw new SetupError(`Slack did not say who ${id} is (${errorCode(error) ?? messageOf(error)}).`);
  });
  if (user?.is_bot) throw new SetupError(`${id} is a bot, and the admin has to be a person. ${howTo}`);
  if (user?.deleted) throw new SetupError(`The account ${id} is deactivated. Name somebody else.`);
  report([{ check: 'Admin', status: 'ok', detail: `${user?.real_name ?? user?.name} (${id})` }]);
  return id;
}
