import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { readSkill } from '../../../src/core/skills/read-skill.ts';
import { skillsEn } from '../../../src/core/wording/skills.en.ts';
import { folderWith, skillText } from './support.ts';

async function read(content: string | Buffer) {
  const path = join(folderWith({ 'notes/SKILL.md': content }), 'notes/SKILL.md');
  const skill = await readSkill({ path, label: 'notes/SKILL.md' });
  if ('reason' in skill) throw new Error(skill.reason(skillsEn.problem));
  return { ...skill, warnings: skill.warnings.map((warning) => warning(skillsEn.problem)) };
}
const withFields = (more: string) => read(skillText('notes', 'Takes notes.', more));
const withBody = (body: string) => read(skillText('notes') + body);

describe('however it was saved', () => {
  const text = skillText('notes', 'Résumé of a café meeting');
  test.each<[string, string | Buffer]>([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['a byte-order mark', `\uFEFF${text}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16, big-endian and unmarked', Buffer.from(text, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(text, 'latin1')],
    ['blank lines first', `\n\n${text}`],
    ['trailing spaces', text.replaceAll('\n', ' \t\n')],
    ['no-break spaces', text.replaceAll(': ', ':\u00a0')],
    ['capital keys', text.replace('name', 'Name').replace('description', 'Description')],
  ])('%s', async (_how, content) => {
    const expected = { name: 'notes', description: 'Résumé of a café meeting', body: 'Write it down.', warnings: [] };
    expect(await read(content)).toMatchObject(expected);
  });

  test('GBK', async () => {
    const bytes = Buffer.from(skillText('notes', '\xd6\xdc\xb1\xa8\xb2\xc4\xc1\xcf'), 'latin1');
    expect((await read(bytes)).description).toBe('周报材料');
  });
});

test.each([
  ['>\n  One\n  line', 'One line', 0],
  ['|\n  Use when: asked\n  ---\n  twice', 'Use when: asked\n---\ntwice', 0],
  ['Notes # a remark', 'Notes', 0],
  ['Use when: asked, or: "told"', 'Use when: asked, or: "told"', 1],
  ['Takes notes.\n  Use when: asked\n  twice', 'Takes notes. Use when: asked twice', 1],
  ['\n  Use when: asked', 'Use when: asked', 1],
  ['\n  Takes notes.\n  Use when: asked', 'Takes notes. Use when: asked', 1],
  ['Use for:', 'Use for:', 1],
  ['"Ship it" means: release', '"Ship it" means: release', 1],
  ['[Beta] Takes notes', '[Beta] Takes notes', 1],
  ['`git` helper', '`git` helper', 1],
  ['**Always** take notes', '**Always** take notes', 1],
  ['Posts to #general daily', 'Posts to', 1],
  ['First\ndescription: Second', 'Second', 1],
])('the description %j', async (written, description, warnings) => {
  const skill = await read(skillText('notes', written, 'version: 2'));
  expect(skill).toMatchObject({ description, version: '2' });
  expect(skill.warnings).toHaveLength(warnings);
});

test.each<[string | Buffer, RegExp]>([
  ['# Notes\n\n---\ndescription: no\n---\n', /no frontmatter/],
  ['', /no frontmatter/],
  ['---\n---\nBody', /no description/],
  [skillText('notes', ''), /no description/],
  [skillText('notes', '"  "'), /no description/],
  [skillText('notes', 'null'), /no description/],
  ['---\ndescription: Notes\nBody', /has no end/],
  [skillText('notes', '"never closed'), /YAML cannot be read at line \d/],
  [skillText('notes', '[never, closed'), /YAML cannot be read/],
  [skillText('notes', 'Notes', 'stray words\nversion: 1'), /YAML cannot be read at line 4/],
  [Buffer.from('%PDF-1.7'), /not a text file/],
  [skillText('notes') + 'x'.repeat(1_000_000), /limit of 1 MB/],
])('skips a file and says why (%#)', async (content, reason) => {
  await expect(read(content)).rejects.toThrow(reason);
});

test.each(['Meeting Notes', 'meeting_notes', '2024.10'])('keeps the name %s, with warnings', async (name) => {
  const warnings = [expect.stringContaining('lower-case'), expect.stringContaining('folder, “notes”')];
  expect(await read(skillText(name))).toMatchObject({ name, warnings });
});

test('takes the name of the folder when there is none', async () => {
  expect(await read(skillText(''))).toMatchObject({ name: 'notes', warnings: [skillsEn.problem.noName] });
});

test('keeps the whole of a long description, and of a long body with --- in it', async () => {
  const body = `---\nname: other\n---\n${'word '.repeat(15_000)}end`;
  expect(await read(skillText('notes', 'x'.repeat(1025)) + body)).toMatchObject({
    name: 'notes',
    description: 'x'.repeat(1025),
    body: `Write it down.\n${body}`,
    warnings: [expect.stringContaining('1024')],
  });
});

test.each([
  'Read Bash(git add:*, git status:*) todos.list',
  'Read, Bash(git add:*, git status:*),todos.list',
  '[Read, "Bash(git add:*, git status:*)", todos.list]',
  '[Read, Bash(git add:*, git status:*), todos.list]',
  '\n- Read\n- Bash(git add:*, git status:*)\n- todos.list',
])('allowed-tools: %j', async (tools) => {
  const expected = { tools: ['Read', 'Bash(git add:*, git status:*)', 'todos.list'], warnings: [] };
  expect(await withFields(`allowed-tools: ${tools}`)).toMatchObject(expected);
});

test('reads optional fields at the top or under metadata, and ignores unknown ones', async () => {
  const fields = [
    'version: 1.10',
    'owner: Platform',
    'allowed_agents: [writer]',
    'dependencies: a@^1, b >= 2',
    'x: {y: [1]}',
  ];
  const expected = { version: '1.10', owner: 'Platform', agents: ['writer'], dependencies: ['a', 'b'], warnings: [] };
  expect(await withFields(fields.join('\n'))).toMatchObject(expected);
  expect(await withFields(['metadata:', ...fields].join('\n  '))).toMatchObject(expected);
});

test('repairs several values, nested ones too, and leaves their neighbours', async () => {
  const skill = await withFields('argument-hint: [file] [branch]\nmetadata:\n  owner: Team: Platform\n  version: 3');
  expect(skill).toMatchObject({ owner: 'Team: Platform', version: '3' });
  expect(skill.warnings).toEqual(['argument-hint', 'owner'].map(skillsEn.problem.unquoted));
});

test.each([
  '```json\n{"type": "object", "properties": {"topic": {}, "length": {}}, "required": ["topic"]}\n```',
  '```yaml\n# inputs\ntopic: {required: true}\nlength: number\n```',
  '- `topic` (required): the subject\n- **length**: not required',
  '| Name | Required |\n|---|---|\n| topic | yes |\n| length | no |',
])('the input schema %j', async (schema) => {
  const body = `## Input Schema\n${schema}\n## Steps\n- Cover {{ topic }}, {{topic}} and {{tone}}, not $\{{ env.CI }}.`;
  expect(await withBody(body)).toMatchObject({
    inputs: [
      { name: 'topic', required: true },
      { name: 'length', required: false },
    ],
    placeholders: ['topic', 'tone'],
    warnings: [skillsEn.problem.undeclared('tone')],
  });
});

test('warns of an input schema that cannot be read', async () => {
  expect((await withBody('## Input schema\n```json\n{"a": \n```')).warnings).toEqual([skillsEn.problem.badSchema]);
});
