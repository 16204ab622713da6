import type { Command } from 'commander';
import type { GateOptions } from './ask/gate.ts';
import type { AskOptions } from './ask/index.ts';

const HELP = `
It uses ERRAND_TOKEN, with ERRAND_URL for a bot elsewhere. With no token it uses the
bot that runs on this data folder. Only a person at a terminal is asked to approve,
and with a token only if it has the scope approve, or publish for a publication.

Exit codes:
  0    done
  1    failed, or Errand could not be reached
  2    declined: it cannot be done as asked
  3    still waiting, for a person or a time
  4    rejected, cancelled or expired
  130  interrupted`;

export function registerAsk(program: Command): void {
  program
    .command('ask [text...]')
    .description('make a request and follow its steps; "-" reads it from standard input')
    .option('--task <id>', 'follow a task that exists, and answer what it asks')
    .option('--as <person>', 'with no token, the Slack member id to ask as (in the sandbox, U0NEWYORK by default)')
    .option('--key <key>', 'an idempotency key: the same key gives the same task')
    .option('--save <folder>', "save the task's files there")
    .option('--json', 'print the task as JSON, and never prompt')
    .addHelpText('after', HELP)
    .action(async (words: string[], options: AskOptions) => {
      process.exitCode = await (await import('./ask/index.ts')).ask(words.join(' '), options);
    });
  program
    .command('gate <text...>')
    .description('ask a channel to approve something, and wait for its answer')
    .requiredOption('--channel <id>', 'the channel, such as C012AB3CD')
    .option('--by <who>', 'who may approve, such as U012AB3CD,rota:oncall (default: any member of the channel)')
    .option('--count <number>', 'how many must approve')
    .option('--second-person', "the token's owner does not count")
    .option('--timeout <time>', 'how long to wait, such as 30m or 2h (default: approvalExpiryDays)')
    .option('--as <person>', 'with no token, the Slack member id to ask as (in the sandbox, U0NEWYORK by default)')
    .option('--key <key>', 'an idempotency key: the same key waits for the same question')
    .option('--json', 'print the task as JSON')
    .addHelpText(
      'after',
      '\nIt connects and exits as "errand ask" does: 0 approved, 4 rejected or expired, 2 declined, 1 failed.',
    )
    .action(async (words: string[], options: GateOptions) => {
      process.exitCode = await (await import('./ask/gate.ts')).gate(words.join(' '), options);
    });
}
