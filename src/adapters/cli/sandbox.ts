import { join } from 'node:path';
import type { Command } from 'commander';
import type { Settings } from '../../core/config/settings.ts';
import { lockFolder } from '../../core/database/folder-lock.ts';
import type { Sandbox } from '../../dev/sandbox/index.ts';
import { SetupError } from '../../lib/errors.ts';
import { stopOnSignal } from './signals.ts';

const USUAL_PORT = 3100;

export async function openSandbox({ home, sandboxPort }: Pick<Settings, 'home' | 'sandboxPort'>): Promise<Sandbox> {
  const { startSandbox } = await import('../../dev/sandbox/index.ts');
  const dataDir = join(home, 'sandbox', 'chat');
  lockFolder(dataDir);
  try {
    return await startSandbox({ port: sandboxPort ?? USUAL_PORT, dataDir });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    if (sandboxPort === null) return startSandbox({ port: 0, dataDir });
    throw new SetupError(`ERRAND_SANDBOX_PORT: ${sandboxPort} is in use. Stop what is using it, or name another.`);
  }
}

export function registerSandbox(program: Command): void {
  program
    .command('sandbox')
    .description('run the local Slack stand-in alone, for a bot that is started separately')
    .option('--port <port>', `port on 127.0.0.1 (default: ERRAND_SANDBOX_PORT, else ${USUAL_PORT})`)
    .action(async ({ port }: { port?: string }) => {
      const { readSettings } = await import('../../wiring/config.ts');
      const { ERRAND_HOME, ERRAND_SANDBOX_PORT } = process.env;
      const settings = readSettings({ ERRAND_HOME, ERRAND_SANDBOX_PORT: port ?? ERRAND_SANDBOX_PORT });
      const sandbox = await openSandbox(settings);
      stopOnSignal(() => sandbox.close());
      console.log(`The sandbox is ready. Open ${sandbox.url}\n\nConnect a bot to it with:`);
      console.log(`  export SLACK_API_URL=${sandbox.apiUrl}`);
      console.log(`  export SLACK_BOT_TOKEN=${sandbox.botToken}`);
      console.log(`  export SLACK_APP_TOKEN=${sandbox.appToken}`);
      console.log(`  export ERRAND_HOME=${JSON.stringify(join(settings.home, 'sandbox'))}`);
    });
}
