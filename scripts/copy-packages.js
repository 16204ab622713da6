import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const DIST = join(ROOT, 'dist');
const { name: OWN_NAME, dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
/** Node reads package.json to load a file, and a licence travels with the code. */
const GOES_ALONG = /^(?:package\.json$|licen[cs]e|notice|copying)/i;
/** Errand's public type `Message` comes from these. */
const KEEPS_TYPES = /^node_modules\/(?:ai|@ai-sdk\/(?:gateway|provider|provider-utils))\//;

/** A package may hold its own version of one that Errand depends on too. */
function hasOwnCopy(folder, name) {
  for (let at = folder; at.startsWith(join(ROOT, 'node_modules')); at = dirname(at)) {
    if (existsSync(join(at, 'node_modules', name))) return true;
  }
  return false;
}

const stopAtInstalled = {
  name: 'stop-at-installed',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, kind, resolveDir }) => {
      if (kind === 'entry-point') return undefined;
      const [name] = path.match(/^(?:@[^/]+\/)?[^/]*/);
      const isOwn = name === OWN_NAME || (path.startsWith('.') && resolveDir.startsWith(DIST));
      return isOwn || (name in dependencies && !hasOwnCopy(resolveDir, name)) ? { external: true } : undefined;
    });
  },
};

/**
 * Some packages are nine tenths source maps, sources and builds for other platforms. Those are development dependencies,
 * and the files of them that Errand imports are copied, unchanged, to dist/node_modules, where Node looks first.
 * A package that finds files in any other way, such as WebAssembly or a native addon, has to stay under `dependencies`.
 */
export async function copyPackages() {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['dist/src/**/*.js', 'dist/servers/**/*.js', 'dist/migrations/**/*.js'],
    outdir: 'unused',
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    // These make esbuild choose the files that Node does.
    platform: 'node',
    mainFields: ['main'],
    conditions: ['module-sync'],
    ignoreAnnotations: true,
    preserveSymlinks: true,
    plugins: [stopAtInstalled],
    logLevel: 'error',
  });
  const files = Object.keys(metafile.inputs).filter((path) => path.startsWith('node_modules/'));
  const folders = new Set();
  for (const file of files) for (let at = dirname(file); at !== 'node_modules'; at = dirname(at)) folders.add(at);
  for (const folder of folders) {
    const isNeeded = (name) => GOES_ALONG.test(name) || (name.endsWith('.d.ts') && KEEPS_TYPES.test(folder));
    const along = readdirSync(join(ROOT, folder)).filter(isNeeded);
    files.push(...along.map((name) => join(folder, name)));
  }
  for (const file of files) cpSync(join(ROOT, file), join(DIST, file), { recursive: true });
}
