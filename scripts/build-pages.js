import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const PAGES = { 'src/dev/sandbox/page': 'dist/sandbox-page', 'src/console': 'dist/console-page' };

/** Bundles the sandbox's page and the console's into dist, so that the installed package needs no React. */
export async function buildPages() {
  for (const [source, outdir] of Object.entries(PAGES)) {
    await build({
      absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
      entryPoints: ['main.tsx', 'index.html', 'icon.svg'].map((file) => `${source}/${file}`),
      outdir,
      loader: { '.html': 'copy', '.svg': 'copy' },
      // marked-react imports an older marked that the console never calls. This keeps it out of the bundle.
      alias: { marked: 'marked' },
      bundle: true,
      minify: true,
      format: 'esm',
      define: { 'process.env.NODE_ENV': '"production"' },
      logLevel: 'warning',
    });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildPages();
