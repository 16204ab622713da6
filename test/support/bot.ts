import { type Bot, type BotOptions, startBot as startTestBot } from '../../src/dev/testing/index.ts';
import { createTestDatabase } from './database.ts';

export * from '../../src/dev/testing/index.ts';

/** On a copy of the template, or on the PostgreSQL that the run was given. */
export async function startBot(options: BotOptions = {}): Promise<Bot> {
  const database = await createTestDatabase();
  // Some tests change their options between two starts.
  const bot = await startTestBot({
    ...options,
    get env() {
      return { ...database.env, ...options.env };
    },
  });
  const { close } = bot;
  return Object.assign(bot, { close: () => close().then(database.drop) });
}
