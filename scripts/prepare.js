// npm runs this after `npm ci`, before `npm pack`, and twice in its temporary clone when it installs from a git URL.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const BUILD = join(ROOT, 'scripts', 'build.js');
const { env } = process;
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
const isClone = /[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(ROOT);
/** The first run is inside the `npm install` with which npm means to fetch the clone's dependencies. */
const isFirstRunInClone = isClone && realpathSync(env.INIT_CWD) === realpathSync(ROOT);

function run(args) {
  const { status, error } = spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * That inner install inherits `--global`, so it fetches nothing, and puts a link to the clone where Errand is about to be
 * unpacked. Left there, the link would lead nowhere once npm has deleted the clone.
 *
 * It would also delete the dependencies that npm is unpacking there meanwhile. That is why package.json bundles one: npm
 * unpacks a package with `bundleDependencies` first, and alone.
 */
function replaceLinkToClone() {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const target = join(env.npm_config_global_prefix, modules, env.npm_package_name);
  if (!lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (!existsSync(target) || realpathSync(target) !== realpathSync(ROOT)) return;
  unlinkSync(target);
  mkdirSync(target);
}

// `npm link errand-bot` runs this in the installed package, which is built.
if (!existsSync(BUILD)) process.exit(0);
// The second run builds.
if (isFirstRunInClone) process.exit(0);

if (isClone && isGlobal) replaceLinkToClone();
if (isGlobal && !existsSync(join(ROOT, 'node_modules', 'typescript'))) {
  const here = ['--global=false', '--location=project', `--prefix=${ROOT}`];
  run([env.npm_execpath, 'ci', ...here, '--include=dev', '--include=optional', '--ignore-scripts', '--no-audit']);
}
run([BUILD]);
