import { once } from 'node:events';
import { createServer } from 'node:net';
import { refuseStrayWorkflows } from '../../../core/access/stray-workflows.ts';
import { readCalendar } from '../../../core/config/live-config.ts';
import type { Settings } from '../../../core/config/settings.ts';
import { loadExtensions } from '../../../core/features/extensions.ts';
import { agentsOf, definitionsOf, setUpFeatures } from '../../../core/features/registry.ts';
import { createLogger } from '../../../core/logger.ts';
import { skillFolders } from '../../../core/skills/folders.ts';
import { loadSkills } from '../../../core/skills/load-skills.ts';
import { reportOf } from '../../../core/skills/report.ts';
import { startTelemetry } from '../../../core/traces/telemetry.ts';
import { BUILT_IN_FEATURES } from '../../../features/index.ts';
import { idleServices } from '../../../wiring/idle-services.ts';
import { dataFolder } from '../data-folder.ts';
import { counted } from '../progress.ts';
import { botIn } from '../running-bot.ts';
import { attempt, type Finding, fail, ok, warn } from './finding.ts';

export function checkNode(): Finding {
  const { node } = process.versions;
  const [major = 0, minor = 0] = node.split('.').map(Number);
  const enough = major > 22 || (major === 22 && minor >= 19);
  return enough ? ok('Node', node) : fail('Node', `${node} is too old.`, 'Install Node 22.19 or newer.');
}

/** What the config names on this machine. */
export async function checkLocalParts(settings: Settings): Promise<Finding[]> {
  const { calendar, extensions, env } = settings;
  const findings = await Promise.all([
    calendar ? attempt('Calendar', () => readCalendar(calendar).then(() => ok('Calendar', calendar))) : [],
    extensions.length + Object.keys(settings.features).length > 0
      ? attempt('Extensions', () => checkExtensions(settings))
      : [],
    attempt('Skills', () => checkSkills(settings.skills)),
    attempt('Listener', () => checkListener(settings)),
    attempt('Traces', async () => {
      const telemetry = await startTelemetry(env, createLogger('silent', []));
      await telemetry?.close();
      return telemetry ? ok('Traces', 'OpenTelemetry is on. The collector was not tried.') : [];
    }),
  ]);
  return findings.flat();
}

export function checkAdmins({ slack, admins, access }: Settings): Finding[] {
  if (!slack || admins.length > 0 || access.roles.admin.people?.length) return [];
  return [
    warn('Admins', 'Nobody is an admin, so nobody hears of faults.', 'Add admins: [YOUR_MEMBER_ID] to the config.'),
  ];
}

async function checkExtensions(settings: Settings): Promise<Finding> {
  const extensions = await loadExtensions(settings);
  // Set up as at a start, which finds a name that is taken and an exception that names no workflow.
  const registry = setUpFeatures([{ features: BUILT_IN_FEATURES }, ...extensions], idleServices(settings));
  refuseStrayWorkflows(settings.access, [...registry.workflows.keys()]);
  const [features, agents] = [definitionsOf(extensions), agentsOf(extensions)];
  const own = setUpFeatures([{ features: BUILT_IN_FEATURES }], idleServices({ ...settings, features: {} }));
  const counts = [
    ...(features.length > 0 ? [counted(features.length, 'feature')] : []),
    counted(registry.workflows.size - own.workflows.size, 'workflow'),
    counted(agents.length, 'agent'),
    counted(registry.hooks.length - own.hooks.length, 'hook'),
  ];
  return ok('Extensions', counts.join(', '));
}

async function checkSkills(folders: string[]): Promise<Finding[]> {
  const { skills, skipped } = reportOf(await loadSkills(skillFolders(folders, process.cwd())));
  const fix = 'Correct it, and check with "errand skills check FOLDER".';
  return [
    ok('Skills', `${skills.length} loaded`),
    ...skipped.map(({ path, reason }) => warn('Skills', `${path} is skipped: ${reason}`, fix)),
  ];
}

async function checkListener(settings: Settings): Promise<Finding> {
  const { host, port } = settings;
  const bot = (await botIn(dataFolder(settings))) ?? (await botIn(settings.home));
  if (bot) return ok('Listener', `Errand is running at ${bot.url}`);
  const server = createServer();
  try {
    await once(server.listen(port, host), 'listening');
    server.close();
    return ok('Listener', `${host}:${port} is free`);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE')
      return warn('Listener', `${host}:${port} is in use.`, 'Unless that is Errand, set PORT to another.');
    return fail(
      'Listener',
      `Cannot listen on ${host}:${port} (${code}).`,
      'Set HOST and PORT to an address of this machine.',
    );
  }
}
