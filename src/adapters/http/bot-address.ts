import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Logger } from '../../core/logger.ts';
import { messageOf } from '../../lib/errors.ts';

const FILE = 'running-bot.json';

/** With the key in place of a token, it names whom a request to the API is from. */
export const PERSON_HEADER = 'errand-person';

const addressSchema = z.object({ url: z.url(), key: z.string().min(32), pid: z.int().positive() });
export type BotAddress = z.infer<typeof addressSchema>;

/** Tells commands on this machine where the bot listens, and gives them a key. Returns what takes that back. */
export function announceBot(home: string, url: string, log: Logger): () => Promise<void> {
  const address: BotAddress = {
    url: url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:'),
    key: randomBytes(32).toString('hex'),
    pid: process.pid,
  };
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // A file that exists would keep its mode, and could be read half written.
    const draft = join(home, `.${FILE}.${randomBytes(4).toString('hex')}`);
    writeFileSync(draft, JSON.stringify(address), { mode: 0o600, flag: 'wx' });
    renameSync(draft, join(home, FILE));
  } catch (error) {
    log.warn({ cause: messageOf(error) }, 'ERRAND_HOME cannot be written, so commands will not find this bot');
  }
  return async () => {
    // Another replica may have taken the file over.
    if (readBotAddress(home)?.key === address.key) rmSync(join(home, FILE), { force: true });
  };
}

/** A bot that was killed leaves its address behind. */
export function readBotAddress(home: string): BotAddress | null {
  try {
    return addressSchema.parse(JSON.parse(readFileSync(join(home, FILE), 'utf8')));
  } catch {
    return null;
  }
}
