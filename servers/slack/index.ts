import { SlackBusy } from '../../src/core/types/slack-busy.ts';
import { withDeadline } from '../../src/lib/async/deadline.ts';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';
import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { createMcpServer, serveTool } from '../common/mcp-server.ts';
import { SLACK_TOOLS } from './contract/tools.ts';
import { read } from './read.ts';

const READ_SECONDS = 25;

/** It is not `internal`: what it reads are other people's words. */
export function build({ bot, clock }: ServerNeeds): BuiltServer | null {
  if (!bot) return null;
  const server = createMcpServer('slack');
  serveTool(server, 'read', {
    ...SLACK_TOOLS.read,
    idempotent: true,
    async run(args, caller) {
      if (!caller) throw new ToolRefusal('no_caller', 'Slack is read only on behalf of a person.');
      const late = (): Error => new ToolRefusal('timed_out', 'Slack took too long to answer. Try again in a minute.');
      const reading = read({ db: bot.db, chat: bot.chat, caller, now: clock.now() }, args);
      return withDeadline(reading, READ_SECONDS * 1000, late).catch(refuse);
    },
  });
  return { server, timeoutSeconds: READ_SECONDS + 5 };
}

/** Any other error would count as an unknown outcome, and Slack would be asked twice more. */
function refuse(error: unknown): never {
  if (error instanceof ToolRefusal) throw error;
  if (error instanceof SlackBusy) throw new ToolRefusal('rate_limited', `${error.message} Try again in a minute.`);
  throw new ToolRefusal('no_answer', `Slack could not be read (${messageOf(error)}).`);
}
