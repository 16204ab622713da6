// Runs before `npm start` and `npm test`, perhaps on a fresh clone: so on Node 20, and with no dependencies.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const BUILD_INPUTS = ['src', 'servers', 'migrations', 'scripts', 'tsconfig.json', 'package.json', 'package-lock.json'];

/** When a file, or anything in a folder, last changed; 0 if it is missing. A folder's own time shows a deletion. */
function changedAt(path) {
  const stats = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  const names = readdirSync(join(ROOT, path)).filter((name) => name !== 'node_modules');
  return Math.max(stats.mtimeMs, ...names.map((name) => changedAt(join(path, name))));
}

function npm(...args) {
  // The Node that runs this script may be the one in node_modules, which `npm ci` removes.
  const { npm_node_execpath: node, npm_execpath: cli } = process.env;
  const command = node && cli?.endsWith('npm-cli.js') ? [node, cli, ...args] : ['npm', ...args];
  const { status, error } = spawnSync(command[0], command.slice(1), { cwd: ROOT, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`\`npm ${args.join(' ')}\` failed${error ? `: ${error.message}` : ''}.`);
  process.exit(status ?? 1);
}

const hasDevDependencies = existsSync(join(ROOT, 'node_modules', 'typescript'));
if (!hasDevDependencies || changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing dependencies…');
  // On Node 20 npm would warn of each package's engine, though they will run on the Node that is installed with them.
  npm('ci', '--include=dev', '--include=optional', '--no-audit', '--no-fund', '--loglevel=error');
}

const builtAt = changedAt('dist/.built');
if (BUILD_INPUTS.some((path) => changedAt(path) > builtAt)) {
  console.error('Building…');
  npm('run', '--silent', 'build');
}
