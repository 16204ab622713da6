import { findSkills } from './find-skills.ts';
import type { SkillFolder } from './folders.ts';
import { readSkill } from './read-skill.ts';
import { nameKey, type Problem, type Skill, type SkillSet } from './skill.ts';

export interface Loaded extends SkillSet {
  watched: Set<string>;
  /** The last sound reading of each file that still exists, by path. */
  lastGood: Map<string, Skill>;
}

export async function loadSkills(folders: SkillFolder[], before?: Loaded): Promise<Loaded> {
  const { files, skipped, watched } = await findSkills(folders);
  const lastGood = new Map<string, Skill>();
  const byName = new Map<string, Skill>();
  const shadowed: Skill[] = [];
  for (const file of files) {
    const read = await readSkill(file);
    const good = 'reason' in read ? before?.lastGood.get(file.path) : read;
    if (!good) {
      if ('reason' in read) skipped.push(read);
      continue;
    }
    lastGood.set(file.path, good);
    const skill = 'reason' in read ? warned(good, [(t) => t.lastGood(read.reason(t))]) : good;
    const winner = byName.get(nameKey(skill.name));
    if (winner) shadowed.push(warned(skill, [(t) => t.duplicate(winner.label)]));
    else byName.set(nameKey(skill.name), skill);
  }
  const skills = [...byName.values()]
    .map((skill) => warned(skill, missingDependencies(skill, byName)))
    .sort((a, b) => (nameKey(a.name) < nameKey(b.name) ? -1 : 1));
  return { skills, shadowed, skipped, watched, lastGood };
}

function missingDependencies({ dependencies }: Skill, byName: Map<string, Skill>): Problem[] {
  return dependencies.filter((name) => !byName.has(nameKey(name))).map((name) => (t) => t.missingDependency(name));
}

function warned(skill: Skill, warnings: Problem[]): Skill {
  return { ...skill, warnings: [...warnings, ...skill.warnings] };
}
