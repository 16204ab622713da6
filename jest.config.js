export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['\\.slow\\.test\\.ts$'],
  // Node runs TypeScript itself.
  transform: {},
  testRunner: '<rootDir>/test/support/jest/run-suite.js',
  globalSetup: '<rootDir>/test/support/jest/global-setup.js',
  injectGlobals: false,
  testTimeout: 60_000,
  // Tests wait on real timers for about as long as they compute.
  maxWorkers: 4,
};
