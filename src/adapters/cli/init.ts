import type { Command } from 'commander';
import type { InitOptions } from './init/index.ts';

const HELP = `
It writes errand.yaml, unless there is one, and the secrets to .env.errand beside it.

It asks for what is not given. The secrets may also come from SLACK_BOT_TOKEN, SLACK_APP_TOKEN and
SLACK_SIGNING_SECRET, which other users cannot see as they can a flag. Piped answers are one a line: the
bot token, the app-level token or signing secret, and the admin's member id.`;

export function registerInit(program: Command): void {
  program
    .command('init')
    .description('create the Slack app, check its tokens, and write a starter config')
    .option('--name <name>', "the app's name", 'Errand')
    .option('--url <url>', 'the public address of Errand, for HTTP mode (default: Socket Mode)')
    .option('--agent', "declare the app an agent, for Slack's status, Stop button and suggested prompts")
    .option('--bot-token <token>', 'the Bot User OAuth Token')
    .option('--app-token <token>', 'the app-level token, for Socket Mode')
    .option('--signing-secret <secret>', 'the signing secret, for HTTP mode')
    .option('--admin <id>', "the admin's Slack member id")
    .option('--force', 'replace saved Slack tokens without asking')
    .addHelpText('after', HELP)
    .action(async (options: InitOptions) => (await import('./init/index.ts')).init(options));
}
