import { systemClock } from '../../core/clock.ts';
import type { Settings } from '../../core/config/settings.ts';
import { refuseOldCopy } from '../../core/database/last-used.ts';
import { Refusal } from '../../core/errors.ts';
import { createLogger, type Logger } from '../../core/logger.ts';
import type { Token } from '../../features/tokens/store.ts';
import { SetupError } from '../../lib/errors.ts';
import { readSettings } from '../../wiring/config.ts';
import type { TokenCheck } from '../http/authenticate.ts';
import { manageTokens, type TokenCommand } from '../http/manage-tokens.ts';
import { hasRealData } from './choose-data.ts';
import { dataFolder } from './data-folder.ts';
import { botIn } from './running-bot.ts';

export type ShownToken = Omit<Token, 'createdAt' | 'lastUsedAt' | 'expiresAt'> & {
  createdAt: string;
  lastUsedAt: string | null;
  expiresAt: string | null;
};

/** Goes through the running bot if there is one: only one process may open the embedded database. */
export async function runTokenCommand(command: TokenCommand): Promise<ShownToken[]> {
  const settings = readSettings(process.env);
  const bot = await botIn(dataFolder(settings));
  if (!settings.slack) {
    if (!bot) await refuseIfRealIsMeant(settings);
    console.error("No Slack variable is set, so these are the sandbox's tokens.");
  }
  if (bot) return bot.post('/local/tokens', command);

  if (settings.slack) refuseOldCopy(settings);
  const log = createLogger('silent', []);
  const slack = await workspaceOf(settings, log);
  const { db, close } = await (await import('../../core/database/index.ts')).openDatabase(settings.database, log);
  try {
    return JSON.parse(
      JSON.stringify(await manageTokens({ db, clock: systemClock, config: () => settings, ...slack }, command)),
    );
  } catch (error) {
    throw error instanceof Refusal ? new SetupError(error.message) : error;
  } finally {
    await close();
  }
}

/** Or an admin who came to revoke a token would be told that there is none. */
async function refuseIfRealIsMeant({ home, env }: Settings): Promise<void> {
  if (!env.DATABASE_URL && !hasRealData(home) && !(await botIn(home))) return;
  throw new SetupError(
    "With no Slack setting this command would use the sandbox, but a real Errand is set up here. Give the command the same SLACK_ variables as the bot. For the sandbox's tokens, start the sandbox first.",
  );
}

async function workspaceOf({ slack }: Settings, log: Logger): Promise<Pick<TokenCheck, 'workspace' | 'chat'>> {
  if (!slack) {
    const { APP } = await import('../../dev/sandbox/identity.ts');
    // The sandbox is not running, so it cannot be asked who its people are.
    const profile = async (name: string) => ({ name, zone: null, locale: null, reachable: true });
    return { workspace: APP.teamId, chat: { profile } };
  }
  const [{ createClient, identify }, { createChat }] = await Promise.all([
    import('../slack/api.ts'),
    import('../slack/chat.ts'),
  ]);
  const client = createClient(slack, log);
  const installation = await identify(client);
  return { workspace: installation.workspace, chat: createChat(client, undefined, installation) };
}
