import type { Dirent } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import type { SkillFolder } from './folders.ts';
import { type SkillLocation, type Skipped, unreadable } from './skill.ts';

const MAX_FOLDERS = 20_000;
export const PASSED_OVER = new Set(['.git', 'node_modules', '.venv', '__pycache__', '__MACOSX']);
export const SKILL_FILE = /^skill\.md$/i;

export interface Found {
  /** In order of precedence. */
  files: SkillLocation[];
  skipped: Skipped[];
  /** The real path of every folder in which a change could alter the result. */
  watched: Set<string>;
}

interface Visit {
  path: string;
  insideSkill: boolean;
}

export async function findSkills(folders: SkillFolder[]): Promise<Found> {
  const found: Found = { files: [], skipped: [], watched: new Set() };
  const seen = new Set<string>();
  for (const folder of folders) await search(folder, found, seen);
  return found;
}

/** Breadth first and links last, so that a skill with two paths is known by the plainer one. */
async function search(root: SkillFolder, found: Found, seen: Set<string>): Promise<void> {
  const placeOf = (path: string): SkillLocation => ({ path, label: relative(dirname(root.path), path) });
  const queue: Visit[] = [{ path: root.path, insideSkill: false }];
  const links: Visit[] = [];
  const isNew = (real: string): boolean => !seen.has(real) && Boolean(seen.add(real));

  async function visit({ path, insideSkill }: Visit): Promise<void> {
    const real = await realpath(path);
    if (!isNew(real)) return;
    const entries = (await readdir(path, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
    found.watched.add(real);
    const file = skillFileOf(entries, insideSkill);
    for (const entry of entries) {
      const next = { path: join(path, entry.name), insideSkill: insideSkill || file !== undefined };
      if (PASSED_OVER.has(entry.name)) continue;
      if (entry.isDirectory()) queue.push(next);
      if (entry !== file && !entry.isSymbolicLink()) continue;
      const target = await realpath(next.path).catch(() => null);
      if (!target) {
        if (entry === file || !next.insideSkill)
          found.skipped.push({ ...placeOf(next.path), reason: (t) => t.brokenLink });
      } else if (entry === file) {
        if (isNew(target)) found.files.push(placeOf(next.path));
        found.watched.add(dirname(target));
      } else if (!contains(target, real) && (await stat(target)).isDirectory()) links.push(next);
    }
  }

  for (let visits = 0; visits < MAX_FOLDERS; visits++) {
    const next = queue.shift() ?? links.shift();
    if (!next) return;
    try {
      await visit(next);
    } catch (error) {
      const absent = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
      if (absent) found.watched.add(await nearestFolder(next.path));
      if (!(absent && root.optional)) found.skipped.push({ ...placeOf(next.path), reason: unreadable(error) });
    }
  }
  found.skipped.push({ ...placeOf(root.path), reason: (t) => t.tooManyFolders(MAX_FOLDERS) });
}

/** Inside a skill, a skill.md in small letters is a reference page. */
function skillFileOf(entries: Dirent[], insideSkill: boolean): Dirent | undefined {
  const files = entries.filter((entry) => !entry.isDirectory() && SKILL_FILE.test(entry.name));
  return files.find(({ name }) => name === 'SKILL.md') ?? (insideSkill ? undefined : files[0]);
}

/** A link to a folder above it is a loop, and could lead the search over the whole disk. */
function contains(outer: string, inner: string): boolean {
  return join(inner, sep).startsWith(join(outer, sep));
}

async function nearestFolder(path: string): Promise<string> {
  const parent = dirname(path);
  return parent === path ? path : realpath(parent).catch(() => nearestFolder(parent));
}
