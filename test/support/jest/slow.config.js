import quick from '../../../jest.config.js';

export default { ...quick, rootDir: '../../..', testMatch: ['**/*.slow.test.ts'], testPathIgnorePatterns: [] };
