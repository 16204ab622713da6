import { randomInt } from 'node:crypto';
import { type Command, InvalidArgumentError } from 'commander';
import type { DrillFlags } from '../../dev/drill/command.ts';
import { SetupError } from '../../lib/errors.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';

const EXIT = { passed: 0, failed: 1, couldNotRun: 2, interrupted: 130 };

const whole = (least: number, most: number) => (value: string) => {
  if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
  throw new InvalidArgumentError(`Use a whole number from ${least} to ${most}.`);
};

export function registerDrill(program: Command): void {
  program
    .command('drill')
    .description('play scenarios on a scratch database with a fault at each point in turn, and count what goes wrong')
    .argument(
      '[scenarios...]',
      'scenario files, or names of built-in ones; by default, all that are built in. With --runbook, its parameters as name=value',
    )
    .option('--runbook <name>', 'play this runbook of your config, against stand-ins for its tools')
    .option('--postgres <url>', 'create and drop scratch databases on this server, in place of embedded ones')
    .option(
      '--tasks <count>',
      'stop after this many faulted tasks (default: each fault at each point, or 100 of a runbook)',
      whole(1, 100_000),
    )
    .option('--faults <names>', 'only these faults, separated by commas')
    .option('--at <text>', 'only the points whose names hold this text')
    .option('--seed <number>', 'repeat an earlier plan (default: a new one)', whole(0, 2 ** 32))
    .option('--parallel <count>', 'rounds to play at once', whole(1, 16), 1)
    .option('--patience <seconds>', 'how long a person waits before giving up', whole(1, 3600), 60)
    .option('--log <file>', "append the bots' logs to this file")
    .option('--json', 'print the report as JSON')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.couldNotRun))
    .action(async (scenarios: string[], flags: Omit<DrillFlags, 'seed'>) => {
      const interrupted = new AbortController();
      for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupted.abort());
      const { drill } = await import('../../dev/drill/command.ts');
      try {
        const passed = await drill(scenarios, { seed: randomInt(1_000_000), ...flags }, interrupted.signal);
        process.exitCode = passed ? EXIT.passed : EXIT.failed;
      } catch (error) {
        process.exitCode = interrupted.signal.aborted ? EXIT.interrupted : EXIT.couldNotRun;
        const cause = error instanceof SetupError ? error.message : error instanceof Error ? error.stack : error;
        console.error(interrupted.signal.aborted ? 'Interrupted.' : hideSecrets(`errand: ${cause}`));
      }
    });
}
