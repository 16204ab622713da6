import { readdir, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Refusal } from '../errors.ts';
import { skillsEn } from '../wording/skills.en.ts';
import { PASSED_OVER, SKILL_FILE } from './find-skills.ts';
import { readText } from './read-skill.ts';
import type { Skill } from './skill.ts';

const MAX_LISTED = 100;

type Located = Pick<Skill, 'name' | 'path'>;

/** A skill may be a whole repository, with a .env or a .git beside its SKILL.md. */
function isHidden(name: string): boolean {
  return name.startsWith('.') || PASSED_OVER.has(name);
}

function isOpen(folder: string, path: string): boolean {
  const inside = relative(folder, path);
  return !isAbsolute(inside) && !inside.split(sep).some(isHidden);
}

/** The skill's other files, shallowest first, as paths from its folder. */
export async function listSkillFiles(skill: Located): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (files.length >= MAX_LISTED || folders.indexOf(folder) >= MAX_LISTED) break;
    const entries = await readdir(join(dirname(skill.path), folder), { withFileTypes: true }).catch(() => []);
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (isHidden(entry.name) || SKILL_FILE.test(folder + entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else files.push(folder + entry.name);
    }
  }
  return files.slice(0, MAX_LISTED);
}

/** Read afresh each time, so that an edited template changes the next output. Throws a `Refusal` that says why not. */
export async function readSkillFile(skill: Located, path: string, t = skillsEn): Promise<string> {
  const folder = await realpath(dirname(skill.path)).catch(() => dirname(skill.path));
  const named = resolve(folder, path.replaceAll('\\', '/'));
  if (!isOpen(folder, named)) throw new Refusal(t.file.outside(skill.name, path));
  const real = await realpath(named).catch(() => null);
  if (!real) throw new Refusal(t.file.missing(skill.name, path, await listSkillFiles(skill)));
  if (!isOpen(folder, real)) throw new Refusal(t.file.outside(skill.name, path));
  const file = await readText(real);
  if ('reason' in file) throw new Refusal(t.file.unreadable(skill.name, path, file.reason(t.problem)));
  return file.text.replace(/\r\n?/g, '\n');
}
