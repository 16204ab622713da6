import type { Command } from 'commander';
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
}
