import { join } from 'node:path';
import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { draftServer, publishingPolicy } from '../drafts/shared/server.ts';
import { type Outlets, publish, withdraw } from './publish.ts';

export function build({ bot, clock, config, home }: ServerNeeds): BuiltServer | null {
  if (!bot) return null;
  const outlets: Outlets = { folder: config.publish.folder ?? join(home, 'published'), wakeOutbox: bot.wakeOutbox };
  const server = draftServer<'publish'>(
    'publish',
    { ...bot, now: () => clock.now() },
    {
      publish: (call, args) => publish(outlets, call, args),
      withdraw: (call, args) => withdraw(outlets, call, args),
    },
  );
  return { server, keepsLedger: true, ...publishingPolicy(config) };
}
