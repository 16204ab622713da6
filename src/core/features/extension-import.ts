import { readFileSync, realpathSync } from 'node:fs';
import module from 'node:module';
import { extname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** The folder of the copy of Errand that is running: `src`, `dist/src` or `dist/bundle`. */
export const RUNNING_COPY = new URL(import.meta.url.includes('/bundle/chunks/') ? '..' : '../..', import.meta.url);
const PUBLIC_API = new URL(`index${extname(import.meta.url)}`, RUNNING_COPY).href;
const ES_SYNTAX = /^\s*(?:import\s*[\w{*'"]|export\s)/m;

/** Extensions, and the files of their own that they import. */
const ownFiles = new Set<string>();

/**
 * Imports a person's module. In it `errand-bot` and `zod` are the copies that are running, whatever its folder holds:
 * with a second copy, `instanceof Refusal` would be false.
 */
export function importExtension(path: string): Promise<Record<string, unknown>> {
  const url = pathToFileURL(realpathSync(path)).href;
  if (ownFiles.size === 0) module.registerHooks({ resolve });
  ownFiles.add(url);
  return import(url);
}

const resolve: module.ResolveHookSync = (specifier, context, nextResolve) => {
  if (specifier === 'errand-bot') return { url: PUBLIC_API, shortCircuit: true };
  const fromOwnFile = ownFiles.has(context.parentURL ?? '');
  if (fromOwnFile && /^zod(?:\/|$)/.test(specifier)) return { url: import.meta.resolve(specifier), shortCircuit: true };
  const found = nextResolve(specifier, context);
  if (fromOwnFile && specifier.startsWith('.')) ownFiles.add(found.url);
  return ownFiles.has(found.url) ? { ...found, format: moduleFormat(found.url) ?? found.format } : found;
};

/** A file that uses `import` is an ES module, even below the `"type": "commonjs"` that `npm init` writes. */
function moduleFormat(url: string): string | undefined {
  const path = fileURLToPath(url);
  const format = { '.ts': 'module-typescript', '.js': 'module' }[extname(path)];
  return format && ES_SYNTAX.test(readFileSync(path, 'utf8')) ? format : undefined;
}
