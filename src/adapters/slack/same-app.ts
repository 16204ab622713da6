import type { WebClient } from '@slack/web-api';
import { patiently } from './api.ts';

type Verdict = { kind: 'one' | 'unknown' } | { kind: 'two'; detail: string; fix: string };

/** With another app's token, Errand would post as one app and listen as the other. Without `botId`, Slack is asked for it. */
export async function compareApps(
  client: WebClient,
  appToken: string,
  { botId, onWait }: { botId?: string; onWait?: (ms: number) => void },
): Promise<Verdict> {
  // Slack does not promise this form, so a token of another is let through.
  const listensAs = /^xapp-\d+-(A[A-Z\d]+)-/.exec(appToken)?.[1];
  if (!listensAs) return { kind: 'one' };
  const bot = await patiently(
    async () => (await client.bots.info({ bot: botId ?? (await client.auth.test()).bot_id })).bot,
    onWait,
  ).catch(() => undefined);
  if (!bot?.app_id) return { kind: 'unknown' };
  if (bot.app_id === listensAs) return { kind: 'one' };
  return {
    kind: 'two',
    detail: `It is of the app ${listensAs}, and the bot token is of the app ${bot.app_id} (${bot.name}).`,
    fix: `Take SLACK_APP_TOKEN and SLACK_BOT_TOKEN from one app, such as https://api.slack.com/apps/${bot.app_id}.`,
  };
}
