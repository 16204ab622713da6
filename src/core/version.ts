import { createRequire } from 'node:module';

// By the package's own name, which resolves from the source and from the build alike.
export const VERSION: string = createRequire(import.meta.url)('errand-bot/package.json').version;
