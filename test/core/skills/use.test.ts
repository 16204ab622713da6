import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { skillText as promptFor } from '../../../src/core/agents/skills.ts';
import { readSkillFile } from '../../../src/core/skills/files.ts';
import { loadSkills } from '../../../src/core/skills/load-skills.ts';
import { fillPlaceholders } from '../../../src/core/skills/placeholders.ts';
import * as use from '../../../src/core/skills/use.ts';
import { folderWith, skillText, write } from './support.ts';

async function load(files: Record<string, string | Buffer>) {
  const root = folderWith(files);
  const set = await loadSkills([{ path: root }]);
  const [first] = set.skills;
  if (!first) throw new Error('No skill was loaded.');
  return { root, set, first };
}

test('an agent gets the skills that are for it, with what they depend on', async () => {
  const { set } = await load({
    'cite/SKILL.md': skillText('cite', 'Cites.', 'dependencies: summarise, pandas'),
    'deploy/SKILL.md': skillText('deploy', 'Deploys.', 'allowed_agents: [ops-*]'),
    'release/SKILL.md': skillText('release', 'Releases.', 'dependencies: deploy'),
    'summarise/SKILL.md': skillText('summarise', 'Sums up.', 'dependencies: cite'),
  });
  const names = (agent: string, declared?: string[]) => use.skillsFor(set, agent, declared).map(({ name }) => name);
  expect(names('writer')).toEqual(['cite', 'summarise']);
  expect(names('Ops_Night').sort()).toEqual(['cite', 'deploy', 'release', 'summarise']);
  expect(names('writer', ['summarise', 'release'])).toEqual(['summarise', 'cite']);
  expect(names('writer', [])).toEqual([]);
});

test('descriptions fit their limit, however many skills there are', async () => {
  const { first } = await load({ 'a/SKILL.md': skillText('a', 'Long. '.repeat(200)) });
  const text = use.describeSkills(Array(500).fill(first), 3000);
  expect(text.length).toBeLessThan(3050);
  expect(text).toMatch(/^- a: Long\..*\(\d+ more are not listed\.\)$/s);
});

test.each([
  '```json\n{"required": ["topic"], "properties": {"topic": {}, "words": {"default": 200}}}\n```',
  '- `topic` (required)\n- `words` (optional, default: 200): how long',
  '- topic: required\n- words: how long. Defaults to 200.',
  '- topic：必填\n- words：字数，默认 200',
  '| Name | Required | Default |\n|---|---|---|\n| topic | yes | - |\n| words | no | `200` |',
])('placeholders are filled from inputs, then defaults: %s', async (schema) => {
  const { first } = await load({
    'a/SKILL.md': `${skillText('a')}{{topic}} in {{ words }}\n## Input schema\n${schema}`,
  });
  expect(use.fillSkill(first, { topic: '{{words}} $&' }).text).toContain('{{words}} $& in 200');
  expect(use.fillSkill(first, { words: 0 })).toEqual({
    text: expect.stringContaining('{{topic}} in 0'),
    missing: ['topic'],
  });
});

test('a template takes nested values and lists, and nothing that was not given', () => {
  expect(
    fillPlaceholders('{{run.name}}: {{指标}} {{constructor}}', { run: { name: 'DIN' }, 指标: ['a', 'b'] }),
  ).toEqual({
    text: 'DIN: a, b {{constructor}}',
    missing: ['constructor'],
  });
});

test("a skill's files are read afresh, however they were saved, and only inside its folder", async () => {
  const { root, first } = await load({
    'a/SKILL.md': skillText('a'),
    'a/templates/t.md': 'one',
    'a/.env': 'hidden',
    'a/big.txt': 'x'.repeat(1_000_001),
    'beside.txt': 'outside',
  });
  symlinkSync(join(root, 'beside.txt'), join(root, 'a/link.txt'));
  expect(await readSkillFile(first, 'templates/t.md')).toBe('one');
  write(root, 'a/templates/t.md', Buffer.from('\ufeff周报\r\ntwo', 'utf16le'));
  expect(await readSkillFile(first, '.\\templates\\t.md')).toBe('周报\ntwo');
  for (const path of ['../beside.txt', join(root, 'beside.txt'), 'link.txt', '.env']) {
    await expect(readSkillFile(first, path)).rejects.toThrow('outside the folder');
  }
  await expect(readSkillFile(first, 'big.txt')).rejects.toThrow('over the limit of 1 MB');
  await expect(readSkillFile(first, 't.md')).rejects.toThrow(/has no file t\.md.*templates\/t\.md/);
});

test('a model is told that it cannot run scripts, where the skill has some', async () => {
  const scripted = await load({ 'a/SKILL.md': skillText('a'), 'a/scripts/fill.py': 'print(1)' });
  expect(await promptFor(scripted.first)).toMatch(/scripts\/fill\.py\n\nYou can read its scripts but not run them/);
  const plain = await load({ 'a/SKILL.md': skillText('a'), 'a/templates/t.md': 'one' });
  expect(await promptFor(plain.first)).not.toContain('scripts');
});
