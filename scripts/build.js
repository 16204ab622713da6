import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const TSC = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
const STAMP = join(ROOT, 'dist', '.built');

if (!existsSync(TSC)) {
  console.error('Building Errand needs its development dependencies. Run `npm ci --include=dev`.');
  process.exit(1);
}

const started = new Date();
rmSync(join(ROOT, 'dist'), { recursive: true, force: true });

const { status } = spawnSync(process.execPath, [TSC], { cwd: ROOT, stdio: 'inherit' });
if (status !== 0) process.exit(status ?? 1);

const { OWN_FONT_FILES, ownFontPath, pathInPackage } = await import('../dist/src/lib/typeset/own-fonts.js');
for (const font of Object.keys(OWN_FONT_FILES)) cpSync(pathInPackage(font), ownFontPath(font));

const { buildPages } = await import('./build-pages.js');
await buildPages();
const { buildCli } = await import('./build-cli.js');
await buildCli();
const { copyPackages } = await import('./copy-packages.js');
await copyPackages();

// setup.js reads this. It is written last and dated first, so a failed build or an edit during one counts as stale.
writeFileSync(STAMP, '');
utimesSync(STAMP, started, started);
