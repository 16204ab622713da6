import quick from '../../../jest.config.js';

export default {
  ...quick,
  rootDir: '../../..',
  testMatch: ['**/*.slow.test.ts'],
  testPathIgnorePatterns: [],
  // Each of these starts processes of its own.
  maxWorkers: 2,
};
