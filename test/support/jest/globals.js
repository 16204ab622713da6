// What `@jest/globals` gives the suite that is running. There are no module mocks, since suites share the app.
import { ModernFakeTimers } from '@jest/fake-timers';

const CIRCUS_TIMEOUT = Symbol.for('TEST_TIMEOUT_SYMBOL');

export let afterAll;
export let afterEach;
export let beforeAll;
export let beforeEach;
export let describe;
export let expect;
export let jest;
export let test;

export function useGlobals(globals, config) {
  ({ afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } = globals);
  const timers = new ModernFakeTimers({ config, global: globalThis });
  delete globalThis[CIRCUS_TIMEOUT];
  jest = {
    setTimeout(ms) {
      globalThis[CIRCUS_TIMEOUT] = ms;
    },
    useFakeTimers: () => timers.useFakeTimers(),
    useRealTimers: () => timers.useRealTimers(),
    advanceTimersByTimeAsync: (ms) => timers.advanceTimersByTimeAsync(ms),
  };
}
