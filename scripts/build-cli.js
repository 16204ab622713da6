import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const DIST = fileURLToPath(new URL('../dist', import.meta.url));
/** This looks for the copy of Errand that is running, which an extension has to share. */
const MEANS_THE_BUNDLE = /^src\/core\/features\/extension-import/;

/** A module still finds pages and worker scripts from its own place in dist. Each chunk is two folders below that. */
const keepPlaces = {
  name: 'keep-places',
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => {
      const place = relative(DIST, path).replaceAll(sep, '/');
      if (MEANS_THE_BUNDLE.test(place)) return undefined;
      const url = `new URL('../../${place}', import.meta.url).href`;
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url) };
    });
  },
};

/** Joins Errand's own modules for the command line: loading 700 files takes half a second. Packages stay outside. */
export async function buildCli() {
  await build({
    absWorkingDir: DIST,
    entryPoints: { 'cli/main': 'src/adapters/cli/main.js', index: 'src/index.js' },
    outdir: 'bundle',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins: [keepPlaces],
    logLevel: 'warning',
  });
}
