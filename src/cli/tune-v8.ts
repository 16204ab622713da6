import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // V8 sizes its heap by the machine, and on a large one lets hundreds of megabytes of garbage gather.
  '--semi-space-growth-factor=1',
  '--heap-growing-percent=40',
];

/**
 * For a process that is Errand's own. Call it once the code is loaded, since a change of flags voids the compile cache.
 * An operator who has sized the heap is left in charge.
 */
export function tuneV8(): void {
  const given = [...process.execArgv, process.env.NODE_OPTIONS].join(' ');
  if (!/semi[-_]space/.test(given)) for (const flag of FLAGS) setFlagsFromString(flag);
}
