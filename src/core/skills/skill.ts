import type { skillsEn } from '../wording/skills.en.ts';

/** Worded when shown, since one load serves readers of both languages. */
export type Problem = (t: typeof skillsEn.problem) => string;

export interface SkillLocation {
  path: string;
  /** The path from the searched folder's own name down, which tells Slack nothing of the server's layout. */
  label: string;
}

export interface SkillInput {
  name: string;
  required: boolean;
  default?: unknown;
}

export interface Skill extends SkillLocation {
  name: string;
  description: string;
  body: string;
  version: string | null;
  owner: string | null;
  /** What the skill asks for. Nothing here is a grant. */
  tools: string[];
  agents: string[];
  dependencies: string[];
  inputs: SkillInput[];
  placeholders: string[];
  warnings: Problem[];
}

export interface Skipped extends SkillLocation {
  reason: Problem;
}

export interface SkillSet {
  /** One to a name, in the order of names. */
  skills: Skill[];
  /** Sound, but another of the same name takes precedence. The first warning says which. */
  shadowed: Skill[];
  skipped: Skipped[];
}

/** Real names have capitals, spaces and underscores, and nobody remembers which. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '-');
}

export function unreadable(error: unknown): Problem {
  // The code alone, because the message holds the full path.
  const { code = 'unknown error' } = error as NodeJS.ErrnoException;
  return (t) => t.unreadable(code);
}
