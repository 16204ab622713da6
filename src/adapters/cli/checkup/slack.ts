import type { Settings, SlackSettings } from '../../../core/config/settings.ts';
import { createLogger } from '../../../core/logger.ts';
import { createClient, errorCode, identify, patiently } from '../../slack/api.ts';
import { GROUP_DM_SCOPES, scopesFor } from '../../slack/manifest.ts';
import { compareApps } from '../../slack/same-app.ts';
import { whyUnanswered } from '../../slack/unreachable.ts';
import { attempt, type Finding, fail, ok, warn } from './finding.ts';
import { checkSocketTunnel } from './proxy.ts';

const log = createLogger('silent', []);

/** Not on standard output, which may hold JSON. */
export function tellOfWait(ms: number): void {
  console.error(`Slack is limiting calls. Trying again in ${Math.ceil(ms / 1000)} s…`);
}

export function apiUrlOf(slack: SlackSettings): string {
  return createClient(slack, log).slackApiUrl;
}

export async function checkSlack(settings: Settings): Promise<Finding[]> {
  const { slack, env } = settings;
  if (!slack) {
    const detail = `No Slack variable is set, so "errand start" runs the sandbox${env.DATABASE_URL ? ', and leaves DATABASE_URL alone' : ''}.`;
    return [warn('Slack', detail, 'To connect a workspace, run "errand init".')];
  }
  const findings = await Promise.all([
    attempt('Slack bot token', () => checkBotToken(slack, scopesFor(settings))),
    checkDelivery(slack),
  ]);
  return findings.flat();
}

export async function checkBotToken(slack: SlackSettings, needed: string[]): Promise<Finding[]> {
  const client = createClient(slack, log);
  const { workspace, botUserId, scopes: granted } = await identify(client, tellOfWait);
  const token = ok('Slack bot token', `${botUserId} in the workspace ${workspace}`);
  if (!granted) {
    return [token, warn('Slack scopes', 'The answer did not list them.', 'Compare the app with "errand manifest".')];
  }
  const missing = needed.filter((scope) => !granted.includes(scope));
  const fix = 'Add them under OAuth & Permissions → Bot Token Scopes, and install the app again.';
  if (missing.length === 0) return [token, ok('Slack scopes', `all ${needed.length} granted`)];
  const detail = `Missing: ${missing.join(', ')}.`;
  if (missing.some((scope) => !GROUP_DM_SCOPES.includes(scope))) return [token, fail('Slack scopes', detail, fix)];
  const update = 'Update the app from "errand manifest", and install it again.';
  return [token, warn('Slack scopes', `${detail} Errand does not hear group DMs.`, update)];
}

export async function checkDelivery(slack: SlackSettings): Promise<Finding> {
  if (slack.mode === 'http') return ok('Slack signing secret', 'set; only a request from Slack can prove it');
  try {
    // This only asks for an address. Connecting to it would take events from a running bot.
    const client = createClient({ ...slack, botToken: slack.appToken }, log);
    const { url } = await patiently(() => client.apps.connections.open(), tellOfWait);
    const fault = (await checkSocketTunnel(url)) ?? (await checkSameApp(slack, slack.appToken));
    return fault ?? ok('Slack app token', 'Socket Mode can connect');
  } catch (error) {
    const code = errorCode(error);
    if (!code) {
      const { detail, fix } = await whyUnanswered(error, apiUrlOf(slack));
      return fail('Slack app token', detail, fix);
    }
    const fix = 'Turn Socket Mode on, and set SLACK_APP_TOKEN to an app-level token with connections:write.';
    return fail('Slack app token', `Slack refused it (${code}).`, fix);
  }
}

async function checkSameApp(slack: SlackSettings, appToken: string): Promise<Finding | null> {
  const apps = await compareApps(createClient(slack, log), appToken, { onWait: tellOfWait });
  if (apps.kind === 'two') return fail('Slack app token', apps.detail, apps.fix);
  if (apps.kind === 'one') return null;
  return warn('Slack app token', 'Socket Mode can connect, but Slack did not say which app the bot token is of.');
}
