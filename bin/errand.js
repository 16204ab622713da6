#!/usr/bin/env node
// Everything else is imported only after the check, since an older Node would fail on it with a syntax error.
import { existsSync } from 'node:fs';

function stop(message) {
  console.error(message);
  process.exit(1);
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 22 || (major === 22 && minor < 19)) {
  stop(
    `Errand needs Node 22.19 or newer, and this is ${process.versions.node}. Install a newer Node and run it again.`,
  );
}

const main = new URL('../dist/bundle/cli/main.js', import.meta.url);
if (!existsSync(main)) stop('Errand has not been built. Run `npm ci` in its folder, then try again.');

// V8 sizes its young heap by the machine, which on a large one costs over 100 MB, and only a flag at launch limits it.
// This keeps the process id. An operator's own flags are left in charge, and inherited descriptors would be closed.
const hasOwnFlags = process.execArgv.length > 0 || /semi[-_]space|inspect/.test(process.env.NODE_OPTIONS ?? '');
const inherits = process.send || Object.values(process.env).some((value) => /^\/(?:dev|proc\/\w+)\/fd\//.test(value));
if (process.argv[2] === 'start' && process.platform !== 'win32' && !hasOwnFlags && !inherits) {
  process.execve?.(
    process.execPath,
    [process.execPath, '--max-semi-space-size=8', ...process.argv.slice(1)],
    // Or glibc keeps freed buffers of up to 32 MB, and a heap of them for each thread.
    { MALLOC_MMAP_THRESHOLD_: '65536', MALLOC_ARENA_MAX: '2', ...process.env },
  );
}

if (process.argv[2] === 'start') {
  const { setFlagsFromString } = await import('node:v8');
  // V8 would let the old heap grow fourfold between collections.
  setFlagsFromString('--heap-growing-percent=30');
  // Optimising a function with much inlined takes tens of MB, which malloc does not give back.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=300');
}

(await import('node:module')).enableCompileCache();
await import(main.href);
