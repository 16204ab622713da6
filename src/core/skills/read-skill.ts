import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, sep } from 'node:path';
import { decodeText } from '../../lib/text/decode-text.ts';
import { readDeclared, textOf } from './fields.ts';
import { BUILT_IN_SKILLS } from './folders.ts';
import { readFrontmatter } from './frontmatter.ts';
import { readInputs } from './inputs.ts';
import { type Problem, type Skill, type SkillLocation, type Skipped, unreadable } from './skill.ts';

const MAX_MEGABYTES = 1;
const MAX_DESCRIPTION = 1024;
const SOUND_NAME = /^(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*$/;

export async function readSkill(place: SkillLocation): Promise<Skill | Skipped> {
  const file = await readText(place.path);
  if ('reason' in file) return { ...place, ...file };
  const frontmatter = readFrontmatter(file.text);
  if ('reason' in frontmatter) return { ...place, ...frontmatter };
  const { fields, body, warnings } = frontmatter;
  const description = textOf(fields.description);
  if (!description) return { ...place, reason: (t) => t.noDescription };

  const folder = basename(dirname(place.path));
  const written = textOf(fields.name)?.replace(/\s+/g, ' ');
  const name = written ?? folder;
  if (file.damaged) warnings.push((t) => t.damaged);
  if (basename(place.path) !== 'SKILL.md') warnings.push((t) => t.fileName);
  if (!written) warnings.push((t) => t.noName);
  if (!SOUND_NAME.test(name)) warnings.push((t) => t.badName);
  if (name !== folder) warnings.push((t) => t.otherFolder(folder));
  if ([...description].length > MAX_DESCRIPTION) warnings.push((t) => t.longDescription(MAX_DESCRIPTION));
  if (!body) warnings.push((t) => t.noBody);
  const declared = { ...readDeclared(fields, warnings), ...readInputs(body, warnings) };
  return { ...place, name, description, body, ...declared, warnings };
}

export async function readText(path: string): Promise<{ text: string; damaged: boolean } | { reason: Problem }> {
  try {
    const stats = await stat(path);
    // Reading a pipe or a device would never end.
    if (!stats.isFile()) return { reason: (t) => t.notText };
    if (stats.size > MAX_MEGABYTES * 1_000_000) return { reason: (t) => t.tooLarge(MAX_MEGABYTES) };
    // The first guess at an encoding loads models of over 20 MB, which stay. Errand's own files need no guess.
    const decoded = decodeText(await readFile(path), path.startsWith(BUILT_IN_SKILLS + sep) ? 'utf-8' : undefined);
    return decoded.kind === 'text' ? decoded : { reason: (t) => t.notText };
  } catch (error) {
    return { reason: unreadable(error) };
  }
}
