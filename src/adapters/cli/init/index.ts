import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { readVariables, type SlackSettings } from '../../../core/config/settings.ts';
import { messageOf, SetupError } from '../../../lib/errors.ts';
import { checkConfig } from '../../../wiring/config.ts';
import { buildManifest, creationLink, scopesFor } from '../../slack/manifest.ts';
import { checkBotToken, checkDelivery } from '../checkup/slack.ts';
import { configPath, envFilePath, readEnvFile, variablesIn } from '../env-file.ts';
import { checkPublicUrl, scopesNeeded } from '../manifest.ts';
import { checkAdmin, readSecret, report, SECRETS, type SecretKind } from './checks.ts';
import { Questions } from './questions.ts';
import { writeConfig, writeSecrets } from './starter-files.ts';

type Secrets = Partial<Record<SecretKind, string>>;

export interface InitOptions extends Secrets {
  name: string;
  url?: string;
  agent?: boolean;
  admin?: string;
  force?: boolean;
}

const KINDS = Object.keys(SECRETS) as SecretKind[];
const WHERE_TO_FIND: Record<SecretKind, string> = {
  botToken: 'Under Install App, install it to your workspace, and copy the token that appears.',
  appToken: 'Under Basic Information → App-Level Tokens, generate a token with the scope connections:write.',
  signingSecret: 'Under Basic Information → App Credentials, show the signing secret.',
};

export async function init(options: InitOptions): Promise<void> {
  checkPublicUrl(options.url);
  if (options.appToken && (options.url || options.signingSecret)) {
    throw new SetupError(
      '--app-token is for Socket Mode, and --url and --signing-secret are for HTTP. Choose one mode.',
    );
  }
  const folder = dirname(configPath());
  try {
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new SetupError(`Cannot write in ${folder} (${messageOf(error)}). Run this in a folder of your own.`);
  }
  const questions = new Questions();
  try {
    await walkThrough(options, questions);
  } finally {
    questions.close();
  }
}

async function walkThrough(options: InitOptions, questions: Questions): Promise<void> {
  const [config, envFile] = [configPath(), envFilePath()];
  const hasConfig = existsSync(config);
  const before = readEnvFile(envFile);
  const saved = variablesIn(before);
  const exported = exportedSecrets(saved);
  const given = { ...exported, ...options };
  const overHttp =
    !options.appToken && (options.url || options.signingSecret || (given.signingSecret && !given.appToken));
  const second = overHttp ? 'signingSecret' : 'appToken';
  // A script that gives the secrets may leave its input open, and would wait for ever.
  const mayAsk = questions.atTerminal || !given.botToken || !given[second];

  if (!options.force && KINDS.some((kind) => saved.get(SECRETS[kind].variable))) {
    const answer = mayAsk ? await questions.ask(`${envFile} already holds Slack tokens. Replace them? (y/N)`) : null;
    const declined = /^no?$/i.test(answer ?? '') || (answer === '' && questions.atTerminal);
    if (declined) return console.log('Kept the saved tokens. Nothing was changed.');
    if (!/^y(?:es)?$/i.test(answer ?? '')) {
      throw new SetupError(`Nothing was changed. To replace the Slack tokens in ${envFile}, add --force.`);
    }
  }

  const scopes = hasConfig ? scopesNeeded() : scopesFor(checkConfig({}, config));
  const manifest = buildManifest(options.name, options.url ?? null, undefined, options.agent);
  if (!given.botToken) {
    if (overHttp && !options.url) throw new SetupError('To create an app for HTTP mode, add --url with its address.');
    console.log(`Open this link, pick your workspace, and create the app:\n\n${creationLink(manifest)}\n`);
    console.log('"errand manifest" prints what the link holds. If you have the app already, go on.');
  }
  const needed = options.agent ? [...scopes, 'assistant:write'] : scopes;
  const slack = await connect(given, second, needed, questions);

  let admin = options.admin ? await checkAdmin(slack, options.admin) : null;
  if (!admin && !hasConfig && mayAsk) {
    console.log('\nThe admin hears of faults. In Slack, open your profile and choose ⋮ → Copy member ID.');
    admin = await questions.askUntil('Member ID, or Enter for none', async (id) => (id ? checkAdmin(slack, id) : null));
  }

  try {
    if (!hasConfig) writeConfig(config, admin);
    writeSecrets(envFile, before, slack);
  } catch (error) {
    throw new SetupError(`The tokens are good, but were not saved: ${messageOf(error)}`);
  }
  console.log(`\nWrote ${envFile}, which only you can read. Keep it out of version control.`);
  console.log(hasConfig ? `Left ${config} as it is.` : `Wrote ${config}.`);
  if (hasConfig && admin) console.log(`Make sure that it has ${admin} under admins.`);
  if (!hasConfig && !admin) console.log('Nobody is an admin yet: put a member id under admins in it.');
  const chosen: Secrets = slack;
  for (const kind of KINDS) {
    const wins = exported[kind] && exported[kind] !== chosen[kind] && (chosen[kind] || kind === 'appToken');
    if (wins) console.log(`Unset ${SECRETS[kind].variable} first: the environment wins over the file.`);
  }
  console.log(`\nNow run "errand start" in this folder, and send ${options.name} a DM in Slack.`);
  if (overHttp) console.log('Once it runs, have Slack verify the address under Event Subscriptions.');
}

/** Those that the environment holds of its own, and not from the file. */
function exportedSecrets(saved: Map<string, string>): Secrets {
  const found: Secrets = {};
  for (const kind of KINDS) {
    const { variable } = SECRETS[kind];
    const value = process.env[variable]?.trim();
    if (value && value !== saved.get(variable)) found[kind] = value;
  }
  return found;
}

/** Each secret is checked as soon as it is given, so that only a bad one has to be pasted again. */
async function connect(
  given: Secrets,
  second: 'appToken' | 'signingSecret',
  scopes: string[],
  questions: Questions,
): Promise<SlackSettings> {
  const obtain = <Value>(kind: SecretKind, check: (secret: string) => Promise<Value>): Promise<Value> => {
    const { label, flag, variable } = SECRETS[kind];
    const accept = async (pasted: string | null): Promise<Value> => {
      if (pasted === null) throw new SetupError(`No ${label} was given. Paste it, or use ${flag} or ${variable}.`);
      return check(readSecret(kind, pasted));
    };
    if (given[kind]) return accept(given[kind]);
    console.log(`\n${WHERE_TO_FIND[kind]}`);
    return questions.askUntil(label, accept, { secret: true });
  };
  // The bot's own reader, which also checks SLACK_API_URL.
  const settingsWith = (botToken: string, other: string): SlackSettings =>
    readVariables({
      SLACK_API_URL: process.env.SLACK_API_URL,
      SLACK_BOT_TOKEN: botToken,
      [SECRETS[second].variable]: other,
    }).slack as SlackSettings;

  const botToken = await obtain('botToken', async (token) => {
    report(await checkBotToken(settingsWith(token, 'unused'), scopes));
    return token;
  });
  return obtain(second, async (secret) => {
    const slack = settingsWith(botToken, secret);
    report([await checkDelivery(slack)]);
    return slack;
  });
}
