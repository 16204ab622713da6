import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const MODULE = 'dist/src/core/tools/mcp/stateless-protocol.js';

/** Installed, @modelcontextprotocol/client takes 13 MB. The part that Errand uses goes into the one module that imports it. */
export async function bundleMcpClient() {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const keepOwnModules = {
    name: 'keep-own-modules',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path, importer }) =>
        importer === join(ROOT, MODULE) ? { path, external: true } : undefined,
      );
    },
  };
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [MODULE],
    outfile: MODULE,
    allowOverwrite: true,
    bundle: true,
    external: Object.keys(dependencies),
    platform: 'node',
    format: 'esm',
    metafile: true,
    plugins: [keepOwnModules],
    logLevel: 'warning',
  });
  const inputs = Object.keys(metafile.outputs[MODULE].inputs);
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const licences = [...packages].flatMap((folder) =>
    readdirSync(join(ROOT, folder))
      .filter((name) => /^(?:licen[cs]e|notice)/i.test(name))
      .map((name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(ROOT, folder, name), 'utf8')}`),
  );
  writeFileSync(join(ROOT, `${MODULE}.LICENSES.txt`), licences.join('\n\n'));
}
