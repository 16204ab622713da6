import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SetupError } from '../../../lib/errors.ts';
import { PERSON_HEADER } from '../../http/bot-address.ts';
import { dataFolder } from '../data-folder.ts';
import { botIn } from '../running-bot.ts';
import { ApiClient } from './client.ts';

const SANDBOX_PERSON = 'U0NEWYORK';
const GET_A_TOKEN = 'ERRAND_TOKEN to a personal token, from /errand token in Slack';

/** The config file is not read, so that asking works from any folder, without the bot's variables. */
export async function connect(env: NodeJS.ProcessEnv, person: string | undefined): Promise<ApiClient> {
  let problem: unknown;
  for (const client of await candidates(env, person)) {
    try {
      await client.checkAccess();
      return client;
    } catch (error) {
      problem ??= error;
    }
  }
  throw problem;
}

/** The real bot and the sandbox's may both be running. The token, or the person, is known to one of them. */
async function candidates(env: NodeJS.ProcessEnv, person: string | undefined): Promise<ApiClient[]> {
  const [token, url] = [env.ERRAND_TOKEN?.trim(), env.ERRAND_URL?.trim()];
  if (token ? !/^\w+$/.test(token) : url) throw new SetupError(`Set ${GET_A_TOKEN}.`);
  if (token && person) throw new SetupError('ERRAND_TOKEN already says who asks. Unset it, or leave --as out.');
  if (person !== undefined && !/^[UW]\w+$/.test(person)) {
    throw new SetupError('--as takes a Slack member id, such as U012AB3CD.');
  }
  const withToken = (base: string): ApiClient => new ApiClient(base, { authorization: `Bearer ${token}` });
  if (url) return [withToken(baseOf(url))];

  const home = resolve(env.ERRAND_HOME?.trim() || join(homedir(), '.errand'));
  const meansReal = Boolean(env.SLACK_BOT_TOKEN?.trim());
  const [real, sandbox] = await Promise.all([botIn(home), meansReal ? null : botIn(dataFolder({ home, slack: null }))]);
  const bots = [real, sandbox].flatMap((bot) => bot ?? []);
  if (bots.length === 0) {
    throw new SetupError(
      `No Errand is running on ${home}. Run "errand start" in another terminal, or set ERRAND_URL and ERRAND_TOKEN for one elsewhere.`,
    );
  }
  if (token) return bots.map((bot) => withToken(bot.url));
  if (!person && !sandbox) throw new SetupError(`Say who asks: add --as U012AB3CD, or set ${GET_A_TOKEN}.`);
  return (person ? bots : bots.slice(-1)).map(
    (bot) => new ApiClient(bot.url, { authorization: bot.authorization, [PERSON_HEADER]: person ?? SANDBOX_PERSON }),
  );
}

function baseOf(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new SetupError('ERRAND_URL is not a usable address. Write it like https://errand.example.com.');
  }
  return parsed.origin + parsed.pathname.replace(/\/*(?:(?:api\/v1|mcp\/todos)\/?)?$/, '');
}
