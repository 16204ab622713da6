// Jest's own loader gives each suite a new copy of the app and its libraries, at seconds of CPU each. This hands
// jest-circus Node's loader instead, so a worker loads them once. Files under test/ are still run anew for each suite.
import { createRequire, enableCompileCache, registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';
import { useGlobals } from './globals.js';

const require = createRequire(import.meta.url);
const runCircus = require('jest-circus/runner').default;
const TESTS = new URL('../../', import.meta.url).href;
const GLOBALS = new URL('globals.js', import.meta.url).href;
const CIRCUS_HANDLERS = Symbol.for('EVENT_HANDLERS');

let suite = 0;
enableCompileCache();
registerHooks({
  resolve(specifier, context, next) {
    if (specifier === '@jest/globals') return { url: GLOBALS, shortCircuit: true };
    const found = next(specifier, context);
    return found.url.startsWith(TESTS) ? { ...found, url: `${found.url}?suite=${suite}` } : found;
  },
});

export default async function runSuite(globalConfig, config, environment, runtime, path, sendMessageToJest) {
  suite += 1;
  // Circus keeps a suite's tests in its module, and its listeners in a global.
  delete globalThis[CIRCUS_HANDLERS];
  const nodeRuntime = {
    requireInternalModule(file) {
      delete require.cache[file];
      return require(file);
    },
    requireModule: require,
    unstable_shouldLoadAsEsm: () => true,
    unstable_importModule: (file) => import(pathToFileURL(file).href),
    setGlobalsForRuntime: (globals) => useGlobals(globals, config),
    enterTestCode: () => runtime.enterTestCode(),
    leaveTestCode: () => runtime.leaveTestCode(),
  };
  return runCircus(globalConfig, config, environment, nodeRuntime, path, sendMessageToJest);
}
