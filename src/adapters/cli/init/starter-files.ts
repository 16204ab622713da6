import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { SlackSettings } from '../../../core/config/settings.ts';
import type { EnvLine } from '../env-file.ts';

const SLACK_VARIABLES = ['SLACK_BOT_TOKEN', 'SLACK_APP_TOKEN', 'SLACK_SIGNING_SECRET', 'SLACK_API_URL'];

const CONFIG_EXAMPLES = `
# Commands that Errand may run. It asks first, unless the risk is "read".
# shell:
#   folder: .
#   commands:
#     disk: { run: [df, -h], risk: read }
`;

const NEW_ENV_FILE = `# Errand's secrets and other variables. Keep this file out of version control.

# A model is optional.
# ERRAND_MODEL=anthropic/NAME
# ANTHROPIC_API_KEY=

# Without this, the data is in an embedded database in ~/.errand.
# DATABASE_URL=postgres://errand:PASSWORD@localhost/errand`;

export function writeConfig(path: string, admin: string | null): void {
  const admins = `# The member ids of those who hear of faults, and may freeze or audit Errand.\nadmins: [${admin ?? ''}]`;
  const text = `# Errand's settings. An edit takes effect without a restart. Secrets belong in .env.errand.\n\n${admins}\n`;
  // A .json config has no comments.
  const content = path.endsWith('.json')
    ? `${JSON.stringify({ admins: admin ? [admin] : [] })}\n`
    : text + CONFIG_EXAMPLES;
  writeFileSync(path, content, { flag: 'wx' });
}

/** Replaces the Slack variables, and keeps every other line. */
export function writeSecrets(path: string, before: EnvLine[], slack: SlackSettings): void {
  const kept = before.filter(({ variable }) => !SLACK_VARIABLES.includes(variable?.name ?? ''));
  const lines = [
    kept
      .map(({ text }) => text)
      .join('\n')
      .trim() || NEW_ENV_FILE,
    '',
    `SLACK_BOT_TOKEN=${slack.botToken}`,
    slack.mode === 'socket' ? `SLACK_APP_TOKEN=${slack.appToken}` : `SLACK_SIGNING_SECRET=${slack.signingSecret}`,
    // The tokens are good only where they were checked.
    ...(slack.apiUrl ? [`SLACK_API_URL=${slack.apiUrl}`] : []),
  ];
  // A new file is private from its first byte, and a full disk leaves the old one whole.
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = `${target}.${randomUUID()}`;
  try {
    writeFileSync(draft, `${lines.join('\n')}\n`, { mode: 0o600, flag: 'wx', flush: true });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
