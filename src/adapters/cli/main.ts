import { Command } from 'commander';
import { VERSION } from '../../core/version.ts';
import { SetupError } from '../../lib/errors.ts';
import { useProxies } from '../../lib/proxy/index.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { registerAsk } from './ask.ts';
import { registerBackup } from './backup.ts';
import { registerDoctor } from './doctor.ts';
import { registerDrill } from './drill.ts';
import { loadEnvFile } from './env-file.ts';
import { registerErase } from './erase.ts';
import { registerEval } from './eval.ts';
import { registerInit } from './init.ts';
import { registerLogin } from './login.ts';
import { registerManifest } from './manifest.ts';
import { registerMcp } from './mcp.ts';
import { registerParse } from './parse.ts';
import { registerSandbox } from './sandbox.ts';
import { registerSkills } from './skills.ts';
import { registerStart } from './start.ts';
import { registerToken } from './token.ts';

const program = new Command('errand')
  .description('A Slack bot that keeps your to-dos, and asks before anything risky.')
  .version(VERSION)
  .showHelpAfterError('Run "errand --help" for the commands.');
// This comes before any other hook, since those read variables too.
program.hook('preSubcommand', (_program, command) => loadEnvFile(command.name()));
const commands = [
  registerInit,
  registerStart,
  registerSandbox,
  registerManifest,
  registerParse,
  registerSkills,
  registerMcp,
  registerLogin,
  registerToken,
  registerAsk,
  registerDoctor,
  registerBackup,
  registerErase,
  registerDrill,
  registerEval,
];
for (const register of commands) register(program);

// A bad proxy variable must not stop a command that stays on this machine, nor the one that reports it.
const WITHOUT_PROXY = ['doctor', 'manifest', 'parse', 'skills', 'export', 'import', 'erase'];
program.hook('preSubcommand', async (_program, command) => {
  if (!WITHOUT_PROXY.includes(command.name())) await useProxies(process.env);
});

try {
  await program.parseAsync();
} catch (error) {
  const report = error instanceof SetupError ? error.message : error instanceof Error ? error.stack : error;
  console.error(hideSecrets(`errand: ${report}`));
  process.exit(1);
}
