import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SetupError } from '../../lib/errors.ts';
import type { Config, ConfigFile } from './config-file.ts';

export type Environment = Record<string, string | undefined>;

export type SlackSettings = { botToken: string; apiUrl: string | undefined } & (
  | { mode: 'socket'; appToken: string }
  | { mode: 'http'; signingSecret: string }
);

export type DatabaseSettings = { kind: 'embedded'; folder: string } | { kind: 'postgres'; url: string };

export interface Settings extends Variables, Config {
  /** The file to follow. Without it the config stays as it is given. */
  configFile?: ConfigFile;
  /** Sections that are laid over the file each time it is read again. */
  additions?(given: Config): Partial<Config>;
}

/** What the environment alone decides. */
export interface Variables {
  /** Null when no Slack setting is given, which means the sandbox. */
  slack: SlackSettings | null;
  database: DatabaseSettings;
  home: string;
  host: string;
  port: number;
  /** Null when any will do. */
  sandboxPort: number | null;
  logLevel: string;
  /** For the parts that read variables of their own, such as the providers' keys. */
  env: Environment;
}

export const MIN_KEY_LENGTH = 32;
const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'];

export function readVariables(environment: Environment): Variables {
  // Compose files and .env templates leave unused settings empty.
  const env: Environment = Object.fromEntries(
    Object.entries(environment).map(([name, value]) => [name, value?.trim() || undefined]),
  );
  const slack = readSlack(env);
  const home = resolve(env.ERRAND_HOME ?? join(homedir(), '.errand'));
  const databaseUrl = readUrl(
    env,
    'DATABASE_URL',
    ['postgres:', 'postgresql:'],
    'postgres://user:password@host/errand',
  );
  const logLevel = env.LOG_LEVEL?.toLowerCase() ?? (slack ? 'info' : 'warn');
  if (!LOG_LEVELS.includes(logLevel)) {
    throw new SetupError(`LOG_LEVEL: "${env.LOG_LEVEL}" is no level. Use one of ${LOG_LEVELS.join(', ')}.`);
  }
  if (env.ERRAND_ENCRYPTION_KEY && env.ERRAND_ENCRYPTION_KEY.length < MIN_KEY_LENGTH) {
    throw new SetupError(
      `ERRAND_ENCRYPTION_KEY must have at least ${MIN_KEY_LENGTH} random characters. Make one with: openssl rand -base64 32`,
    );
  }
  return {
    slack,
    // The sandbox never opens DATABASE_URL: it would claim the real workspace's timers and messages.
    database:
      slack && databaseUrl
        ? { kind: 'postgres', url: databaseUrl }
        : { kind: 'embedded', folder: slack ? join(home, 'database') : join(home, 'sandbox', 'database') },
    home,
    host: env.HOST ?? '127.0.0.1',
    port: readPort(env, 'PORT') ?? 3000,
    sandboxPort: readPort(env, 'ERRAND_SANDBOX_PORT'),
    logLevel,
    env,
  };
}

function readSlack(env: Environment): SlackSettings | null {
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_SIGNING_SECRET: signingSecret } = env;
  if (!botToken) {
    const given = ['SLACK_APP_TOKEN', 'SLACK_SIGNING_SECRET', 'SLACK_API_URL'].find((name) => env[name]);
    if (!given) return null;
    throw new SetupError(
      `SLACK_BOT_TOKEN is missing, though ${given} is set. Set it to the app's Bot User OAuth Token, or unset ${given} to use the sandbox.`,
    );
  }
  if (botToken.startsWith('xapp-')) {
    throw new SetupError(
      'SLACK_BOT_TOKEN holds an app-level token. Use the Bot User OAuth Token, which starts with xoxb-.',
    );
  }
  const apiUrl = readUrl(env, 'SLACK_API_URL', ['http:', 'https:'], 'https://slack.com/api/')?.replace(/\/?$/, '/');
  if (appToken?.startsWith('xox')) {
    throw new SetupError('SLACK_APP_TOKEN holds a bot or user token. Use an app-level token, which starts with xapp-.');
  }
  if (appToken) return { mode: 'socket', botToken, appToken, apiUrl };
  if (signingSecret) return { mode: 'http', botToken, signingSecret, apiUrl };
  throw new SetupError(
    'SLACK_BOT_TOKEN is set alone. Add SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode.',
  );
}

function readUrl(env: Environment, name: string, protocols: string[], example: string): string | undefined {
  const value = env[name];
  // A PostgreSQL URL for a local socket has a user and no host, which the URL standard does not allow.
  const url = value?.replace('@/', '@localhost/');
  if (url === undefined || (URL.canParse(url) && protocols.includes(new URL(url).protocol))) return value;
  throw new SetupError(`${name} is not a usable address. Write it like ${example}.`);
}

function readPort(env: Environment, name: string): number | null {
  const value = env[name];
  if (!value) return null;
  if (/^\d{1,5}$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new SetupError(`${name}: "${value}" is no port. Use a number from 0 to 65535.`);
}

export function secretsOf(slack: SlackSettings): string[] {
  const secrets = [slack.botToken, slack.mode === 'socket' ? slack.appToken : slack.signingSecret];
  // A very short value is no real secret, and hiding it would mangle ordinary words.
  return secrets.filter((secret) => secret.length >= 8);
}

/** For people, and so without the credentials. */
export function describeDatabase(database: DatabaseSettings): string {
  if (database.kind === 'embedded') return `the embedded database in ${database.folder}`;
  const { host, pathname } = new URL(database.url.replace('@/', '@localhost/'));
  return `PostgreSQL at ${host}${pathname}`;
}
