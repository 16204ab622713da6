import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from '@jest/globals';

const made: string[] = [];
afterAll(() => {
  for (const folder of made) rmSync(folder, { recursive: true, force: true });
});

export function skillText(name: string, description = 'Takes notes.', more = ''): string {
  return `---\nname: ${name}\ndescription: ${description}\n${more}\n---\nWrite it down.\n`;
}

export function write(root: string, path: string, content: string | Buffer): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}

export function folderWith(files: Record<string, string | Buffer>): string {
  const root = mkdtempSync(join(tmpdir(), 'errand-skills-'));
  made.push(root);
  for (const [path, content] of Object.entries(files)) write(root, path, content);
  return root;
}
