import type { Command } from 'commander';
import type { Config } from '../../core/config/config-file.ts';
import { collectLargeGarbage } from '../../lib/async/collect-garbage.ts';
import { reachDirectly } from '../../lib/proxy/index.ts';
import { dataFolder } from './data-folder.ts';
import { openSandbox } from './sandbox.ts';
import { stopOnSignal } from './signals.ts';

function run(stop: () => Promise<void>): void {
  collectLargeGarbage();
  stopOnSignal(stop);
}

export function registerStart(program: Command): void {
  program
    .command('start')
    .description('run the bot; with no Slack setting, run it in the sandbox')
    .option('--embedded', 'go back to the embedded database, as it was before a move to PostgreSQL')
    .action(async ({ embedded }: { embedded?: boolean }) => {
      const settings = (await import('../../wiring/config.ts')).readSettings(process.env);
      if (embedded) (await import('./choose-data.ts')).goBackToEmbedded(settings);
      const { startErrand } = await import('../../main.ts');
      if (settings.slack) return run((await startErrand({ ...settings, slack: settings.slack })).stop);

      console.log('No Slack tokens are set, so Errand is starting in its sandbox…');
      console.log('To connect a workspace, run "errand init".');
      if (process.env.DATABASE_URL) console.log('DATABASE_URL is left alone: the sandbox keeps its data apart.');
      const sandbox = await openSandbox(settings);
      const { botToken, appToken, apiUrl } = sandbox;
      reachDirectly(new URL(apiUrl).host);
      const home = dataFolder(settings);
      const { sampleSections } = await import('./sample-workspace.ts');
      const additions = (given: Config): Partial<Config> => sampleSections(given, home, settings.port);
      const slack = { mode: 'socket', botToken, appToken, apiUrl } as const;
      const errand = await startErrand({ ...settings, ...additions(settings), additions, home, slack });
      for (const command of errand.commands) sandbox.addCommand(command);
      run(() => errand.stop().finally(() => sandbox.close()));
      console.log(`\nErrand is ready. Open ${sandbox.url}\n`);
    });
}
