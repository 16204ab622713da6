import type { z } from 'zod';
import { experimentSettings } from './experiments/contract/settings.ts';
import { filesSettings } from './files/contract/settings.ts';
import { gitSettings } from './git/contract/settings.ts';
import { publishSettings } from './publish/contract/settings.ts';
import { shellSettings } from './shell/contract/settings.ts';
import { webSettings } from './web/contract/settings.ts';

/** The built-in servers' sections of the config. `folder` holds the file, and relative paths start there. */
export function serverSettings(folder: string) {
  return {
    files: filesSettings(folder).optional(),
    web: webSettings.optional(),
    shell: shellSettings(folder).optional(),
    ...experimentSettings(folder),
    ...publishSettings(folder),
    ...gitSettings(folder),
  };
}

type ServerSettings = z.output<z.ZodObject<ReturnType<typeof serverSettings>>>;

declare module '../src/core/config/config-file.ts' {
  interface Config extends ServerSettings {}
}
