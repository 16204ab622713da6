import { cpSync, existsSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Config } from '../../core/config/config-file.ts';
import { checkConfig } from '../../wiring/config.ts';

// By the package's own name, which resolves from the source and from the build alike.
const SAMPLES = join(dirname(createRequire(import.meta.url).resolve('errand-bot/package.json')), 'samples');

const COUNTDOWN =
  'let n = Number(process.argv[1]); (function tick() { console.log(n); if (n-- > 0) setTimeout(tick, 1000); })()';

const SHELL = {
  folder: '.',
  commands: {
    disk: { run: ['df', '-h', '.'], description: 'Shows the free disk space.', risk: 'read' },
    countdown: {
      run: [process.execPath, '-e', COUNTDOWN, '{seconds}'],
      description: 'Counts down, to show a live tail.',
      arguments: { seconds: { type: 'integer', description: 'Where to start. The time-out is 30 s.' } },
      risk: 'read',
    },
  },
};

/** Settings over a copy of the samples, for the sections that `given` leaves unset. The web stays out of reach. */
export function sampleSections(given: Config, home: string): Partial<Config> {
  const workspace = join(home, 'workspace');
  if (!existsSync(workspace)) {
    // A copy that was cut short must not pass for a whole one at the next start.
    cpSync(SAMPLES, `${workspace}.part`, { recursive: true });
    renameSync(`${workspace}.part`, workspace);
  }
  const sections = {
    files: { roots: ['.'] },
    experiments: { sources: [{ type: 'files', path: 'runs' }], baseline: 'baseline' },
    ...(process.platform !== 'win32' && { shell: SHELL }),
  };
  const sample = checkConfig(sections, join(workspace, 'errand.yaml'));
  const { sources, baseline } = sample.experiments;
  const experiments =
    given.experiments.sources.length > 0
      ? given.experiments
      : { ...given.experiments, sources, baseline: given.experiments.baseline ?? baseline };
  return { files: given.files ?? sample.files, shell: given.shell ?? sample.shell, experiments };
}
