import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { CLI } from '../../support/process.ts';
import { folderWith, skillText } from './support.ts';

const check = (...args: string[]) =>
  spawnSync(process.execPath, [CLI, 'skills', 'check', ...args], { encoding: 'utf8', env: {} });
const root = folderWith({ 'notes/SKILL.md': skillText('notes'), 'bare/SKILL.md': '# Bare' });

test('prints JSON, and succeeds though a skill was skipped', () => {
  const { status, stdout } = check(root, '--json');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    skills: [{ name: 'notes', description: 'Takes notes.', path: join(root, 'notes/SKILL.md'), warnings: [] }],
    skipped: [{ path: join(root, 'bare/SKILL.md'), reason: expect.stringContaining('no description') }],
  });
});

test('--strict fails on a skipped skill, and passes the skills that come with Errand', () => {
  expect(check(root, '--strict')).toMatchObject({ status: 1, stdout: expect.stringContaining('1 skipped.') });
  expect(check('skills', '--strict')).toMatchObject({ status: 0, stdout: expect.stringContaining('triage-todos') });
});

test('fails on a folder that it cannot read', () => {
  expect(check(join(root, 'absent'))).toMatchObject({ status: 1, stderr: expect.stringContaining('cannot read') });
});
