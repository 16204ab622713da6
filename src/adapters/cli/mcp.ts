import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import type { Settings } from '../../core/config/settings.ts';
import { SetupError } from '../../lib/errors.ts';
import { stopOnSignal } from './signals.ts';

/** How long the calls in hand may go on once the host has closed standard input. */
const GRACE_MS = 10_000;

/** The servers that can run alone, each with the least config that sets it up. */
const EXAMPLES = {
  files: 'files:\n  roots: [./notes]',
  web: 'web:\n  allow: [example.com]',
  shell: 'shell:\n  folder: .\n  commands:\n    disk: {run: [df, -h], risk: read}',
  git: 'git:\n  repositories: {ranker: ./ranker}',
  experiments: 'experiments:\n  sources: [{type: files, path: ./runs}]',
  yuque: `publish:\n  yuque: {book: team/notes, token: "\${YUQUE_TOKEN}"}`,
};

export function registerMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve a built-in MCP server on standard input and output, for another MCP host')
    .addArgument(new Argument('<server>', 'the server').choices(['todos', ...Object.keys(EXAMPLES)]))
    .addHelpText('after', '\n"todos" needs a running bot and ERRAND_TOKEN, and for a bot elsewhere ERRAND_URL.')
    .action(async (name: 'todos' | keyof typeof EXAMPLES) => {
      if (name !== 'todos') return serve(name, (await import('../../wiring/config.ts')).readSettings(process.env));
      const { ERRAND_HOME, ERRAND_TOKEN, ERRAND_URL } = process.env;
      // The config file is not read: the host's folder and variables are not the bot's.
      const home = resolve(ERRAND_HOME?.trim() || join(homedir(), '.errand'));
      const { bridgeTodos } = await import('./todos-bridge.ts');
      await bridgeTodos({ token: ERRAND_TOKEN?.trim(), url: ERRAND_URL?.trim(), home });
    });
}

async function serve(name: keyof typeof EXAMPLES, settings: Settings): Promise<void> {
  const [{ builtInServer }, { systemClock }, { StdioServerTransport }] = await Promise.all([
    import('../../../servers/index.ts'),
    import('../../core/clock.ts'),
    import('@modelcontextprotocol/sdk/server/stdio.js'),
  ]);
  const built = await builtInServer(name, { config: settings, home: settings.home, clock: systemClock, bot: null });
  if (!built) {
    const where = settings.env.ERRAND_CONFIG ?? 'errand.yaml in this folder, or to the file that ERRAND_CONFIG names';
    throw new SetupError(`The ${name} server is not configured. Add this to ${where}:\n\n${EXAMPLES[name]}`);
  }
  const { server } = built;
  await server.connect(new StdioServerTransport());
  // Closing cancels the running calls, so that no command outlives its host for long.
  process.stdin.once('end', () => setTimeout(() => void server.close(), GRACE_MS).unref());
  process.stdout.on('error', () => void server.close());
  stopOnSignal(() => server.close());
}
