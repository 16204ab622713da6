import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export interface SkillFolder {
  path: string;
  /** Nobody named it, so its absence is no fault. */
  optional?: boolean;
}

// By the package's own name, which resolves from the source and from the build alike.
const PACKAGE = dirname(createRequire(import.meta.url).resolve('errand-bot/package.json'));
export const BUILT_IN_SKILLS = join(PACKAGE, 'skills');

/** In order of precedence: the more deliberate the choice of a folder, the earlier it comes. */
export function skillFolders(configured: string[], workingFolder: string): SkillFolder[] {
  const usual = ['skills', '.agents/skills', '.claude/skills'].map((path) => join(workingFolder, path));
  return [
    ...configured.map((path) => ({ path })),
    ...[...usual, BUILT_IN_SKILLS].map((path) => ({ path, optional: true })),
  ];
}
