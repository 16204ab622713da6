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

const OPS = join(SAMPLES, 'ops');
const NODE_ACTIONS = ['drain', 'undrain', 'install', 'uninstall', 'health'];

/** A runbook on scripts that only pretend, and a webhook that offers it. */
function opsSections(port: number): object {
  const node = { description: 'The node, such as web-1.', pattern: '[a-z][a-z0-9-]*' };
  const onNode = NODE_ACTIONS.map((action) => [
    action,
    {
      run: ['sh', join(OPS, 'node.sh'), action, '{node}'],
      arguments: { node },
      ...(action === 'health' && { risk: 'read' }),
    },
  ]);
  const alert = (status: string): object => ({
    run: [process.execPath, join(OPS, 'test-alert.js'), `http://127.0.0.1:${port}/hooks/alerts`, status],
    risk: 'write',
  });
  return {
    shell: {
      ...SHELL,
      commands: {
        ...SHELL.commands,
        ...Object.fromEntries(onNode),
        fire_alert: alert('firing'),
        resolve_alert: alert('resolved'),
      },
    },
    runbooks: join(OPS, 'patch.yaml'),
    webhooks: {
      alerts: {
        format: 'alertmanager',
        token: 'sandbox',
        channel: 'C0TEAM',
        offer: { patch: { node: '{labels.instance}', env: 'prod' } },
      },
    },
    aliases: { 'fire a test alert': 'shell.fire_alert', 'resolve the test alert': 'shell.resolve_alert' },
    tools: { 'shell.{fire,resolve}_alert': { waive: true } },
  };
}

/**
 * Settings over a copy of the samples, for the sections that `given` leaves unset. The web stays out of reach.
 * The sample webhook needs to know Errand's `port`.
 */
export function sampleSections(given: Config, home: string, port?: number): Partial<Config> {
  const workspace = join(home, 'workspace');
  if (!existsSync(workspace)) {
    // A copy that was cut short must not pass for a whole one at the next start.
    cpSync(SAMPLES, `${workspace}.part`, { recursive: true });
    renameSync(`${workspace}.part`, workspace);
  }
  const sections = {
    files: { roots: ['.'] },
    experiments: { sources: [{ type: 'files', path: 'runs' }], baseline: 'baseline' },
    ...(process.platform !== 'win32' && (port ? opsSections(port) : { shell: SHELL })),
  };
  const sample = checkConfig(sections, join(workspace, 'errand.yaml'));
  const { sources, baseline } = sample.experiments;
  const experiments =
    given.experiments.sources.length > 0
      ? given.experiments
      : { ...given.experiments, sources, baseline: given.experiments.baseline ?? baseline };
  const general = { files: given.files ?? sample.files, shell: given.shell ?? sample.shell, experiments };
  // The sample runbook stands on the sample commands.
  if (given.shell || given.runbooks.all.length > 0 || Object.keys(given.webhooks).length > 0) return general;
  const { runbooks, webhooks, aliases, tools } = sample;
  return {
    ...general,
    runbooks,
    webhooks,
    aliases: [...given.aliases, ...aliases],
    tools: { ...tools, ...given.tools },
  };
}
