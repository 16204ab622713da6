import { skillsEn } from '../wording/skills.en.ts';
import type { SkillSet } from './skill.ts';

export interface SkillReport {
  skills: { name: string; description: string; path: string; warnings: string[] }[];
  skipped: { path: string; reason: string }[];
}

/** What `errand skills check --json` prints. Other programs depend on its shape. */
export function reportOf({ skills, shadowed, skipped }: SkillSet): SkillReport {
  const t = skillsEn.problem;
  return {
    skills: [...skills, ...shadowed].map(({ name, description, path, warnings }) => ({
      name,
      description,
      path,
      warnings: warnings.map((warning) => warning(t)),
    })),
    skipped: skipped.map(({ path, reason }) => ({ path, reason: reason(t) })),
  };
}
