import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { edit, regenerate, resolve, rollBack } from './change.ts';
import { create } from './create.ts';
import { history, list, read, reviewer } from './read.ts';
import { approve, archive, confirm, review } from './review.ts';
import { draftServer } from './shared/server.ts';

export function build({ bot, clock }: ServerNeeds): BuiltServer | null {
  if (!bot) return null;
  const writes = { create, edit, regenerate, roll_back: rollBack, resolve, confirm, review, approve, archive };
  const server = draftServer(
    'drafts',
    { ...bot, now: () => clock.now() },
    { list, read, history, reviewer, ...writes },
  );
  // What an agent wrote would pass for a person's edit, or for evidence.
  return { server, internal: true, personal: true, waived: Object.keys(writes), publishes: Object.keys(writes) };
}
