import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { createLogger } from '../../../src/core/logger.ts';
import { skillFolders } from '../../../src/core/skills/folders.ts';
import { SkillLibrary } from '../../../src/core/skills/library.ts';
import { loadSkills } from '../../../src/core/skills/load-skills.ts';
import { reportOf } from '../../../src/core/skills/report.ts';
import { readConfigFile } from '../../../src/wiring/config.ts';
import { until } from '../../support/bot.ts';
import { folderWith, skillText, write } from './support.ts';

test('the config comes first, then the working folder, then the package', async () => {
  const places = ['conf/more', 'skills', '.agents/skills', '.claude/skills'];
  const files = places.map((place) => [`${place}/triage-todos/SKILL.md`, skillText('triage-todos', place)]);
  const root = folderWith({ ...Object.fromEntries(files), 'conf/errand.yaml': 'skills: [./more, ./absent]' });
  const config = readConfigFile({ ERRAND_CONFIG: join(root, 'conf/errand.yaml') });
  const { skills: all, skipped } = reportOf(await loadSkills(skillFolders(config.skills, root)));
  const skills = all.filter(({ name }) => name === 'triage-todos');
  expect(skills.map(({ description }) => description)).toEqual([...places, expect.stringContaining('to-do list')]);
  const duplicate = ['Duplicate name: more/triage-todos/SKILL.md is used in its place.'];
  expect(skills.map(({ warnings }) => warnings)).toEqual([[], duplicate, duplicate, duplicate, duplicate]);
  expect(skipped).toEqual([{ path: join(root, 'conf/absent'), reason: expect.stringContaining('ENOENT') }]);
});

test('finds nested and linked skills once each, whatever loops there are', async () => {
  const root = folderWith({
    'skills/outer/SKILL.md': skillText('outer'),
    'skills/outer/parts/inner/SKILL.md': skillText('inner'),
    'skills/outer/references/skill.md': 'A page about skills.',
    'skills/outer/node_modules/other/SKILL.md': skillText('other'),
    'away/linked/SKILL.md': skillText('linked'),
    'unrelated/SKILL.md': skillText('unrelated'),
  });
  const links = { alias: 'outer', linked: '../away/linked', up: '..', 'outer/loop': '..', self: 'self' };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, 'skills', path));
  symlinkSync('../../skills', join(root, 'away/linked/back'));
  const { skills, skipped } = reportOf(await loadSkills([{ path: join(root, 'skills') }]));
  expect(skills).toMatchObject(['inner', 'linked', 'outer'].map((name) => ({ name, warnings: [] })));
  expect(skipped).toEqual([{ path: join(root, 'skills/self'), reason: 'It is a link that leads nowhere.' }]);
});

test('warns only of the dependency that is missing', async () => {
  const path = folderWith({ 'a/SKILL.md': skillText('a', 'A', 'dependencies: [b, c]'), 'b/SKILL.md': skillText('b') });
  const { skills } = reportOf(await loadSkills([{ path }]));
  expect(skills.map(({ warnings }) => warnings)).toEqual([[expect.stringContaining('“c”')], []]);
});

test('follows a skill from before its folder exists, through a broken edit, to its removal', async () => {
  const root = folderWith({});
  const library = new SkillLibrary(
    [{ path: join(root, '.claude/skills'), optional: true }],
    createLogger('silent', []),
  );
  const now = async () => reportOf(await library.current());
  const shows = (text: string) => until(async () => JSON.stringify(await now()).includes(text), text, 10_000);
  const save = (description: string) => write(root, '.claude/skills/notes/SKILL.md', skillText('notes', description));
  library.reload();
  try {
    expect(await now()).toEqual({ skills: [], skipped: [] });
    for (const description of ['First draft', 'Second draft']) {
      save(description);
      await shows(description);
    }
    save('"never closed');
    await shows('The latest edit is broken');
    expect(await now()).toMatchObject({ skills: [{ description: 'Second draft' }], skipped: [] });
    for (const description of ['Made again', 'And again']) {
      rmSync(join(root, '.claude/skills/notes'), { recursive: true });
      save(description);
      await shows(description);
      save(`${description}, edited`);
      await shows(`${description}, edited`);
    }
    expect((await now()).skills[0]?.warnings).toEqual([]);
    rmSync(join(root, '.claude'), { recursive: true });
    await shows('"skills":[]');
  } finally {
    await library.close();
  }
});
