// Preloaded into every thread of hold-database.ts. The database's own thread counts its syncs in shared memory.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { getEnvironmentData } from 'node:worker_threads';

const { fsyncSync } = fs;
fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  Atomics.add(getEnvironmentData('syncs') as Int32Array, 0, 1);
};
syncBuiltinESMExports();
