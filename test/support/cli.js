// The command line from source. Tests start it hundreds of times, and the cache halves each start.
import { enableCompileCache } from 'node:module';

enableCompileCache();
await import('../../src/cli/main.ts');
