import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { newFolder, referenceServer } from '../../core/tools/support.ts';
import { type Bot, startBot, until } from '../../support/bot.ts';
import { appears, filesIn, fillsIn } from './support.ts';

const folder = realpathSync(newFolder());
let bot: Bot;

beforeAll(async () => {
  const mcpServers = {
    everything: { ...referenceServer('everything'), env: { GREETING: 'hello there' }, risk: { 'trigger-*': 'read' } },
    disk: referenceServer('filesystem', folder),
    graph: { ...referenceServer('memory'), env: { MEMORY_FILE_PATH: join(folder, 'graph.jsonl') } },
    broken: { command: process.execPath, args: ['-e', 'console.error("no such table"); process.exit(1)'] },
  };
  bot = await startBot({ config: { mcpServers, tools: { 'graph.create_*': { waive: true } } } });
  await until(() => bot.logs.filter((line) => /The server \w+ is ready/.test(line)).length === 3, 'the servers');
}, 120_000);
afterAll(async () => {
  await bot.close();
  rmSync(folder, { recursive: true });
});

test('/errand tools shows each server’s tools by risk, and a broken one with its stderr', async () => {
  const { shows } = await bot.newPerson().runs('/errand tools');
  expect(shows).toMatch(/disk\s+·\s+ready.*read: .*read_text_file.*destructive: .*write_file/s);
  expect(shows).toMatch(/write, no approval: create_entities/);
  expect(shows).toMatch(/broken.*stderr: no such table/s);
});

test('a write waits for its button, and a read does not', async () => {
  const person = bot.newPerson();
  const path = join(folder, 'note.txt');
  const asked = await person.runs(`/errand tool disk.write_file {“path”: “${path}”, “content”: “a & b\\n—force”}`);
  expect(existsSync(path)).toBe(false);
  await person.clicks(asked, 'Approve');
  expect(readFileSync(path, 'utf8')).toBe('a & b\n—force');
  expect((await person.runs(`/errand tool disk.read_text_file {"path": "${path}"}`)).shows).toMatch(/Result\W+a & b\n/);
});

test('nested arguments are checked before anything is sent, and records show as a table', async () => {
  const person = bot.newPerson();
  const create = (entities: object[]) =>
    person.runs(`/errand tool graph.create_entities ${JSON.stringify({ entities })}`);
  expect((await create([{ name: 'api', entityType: 'service', observations: [1] }])).shows).toContain(
    'entities.0.observations.0: must be string',
  );
  await create(['api', 'web'].map((name) => ({ name, entityType: 'service', observations: ['is up'] })));
  const { blocks, shows } = await person.runs('/errand tool graph.read_graph');
  expect(blocks?.map(({ type }) => type)).toContain('table');
  expect(shows).toMatch(/api.*service.*is up.*web/s);
});

test('a child gets its own variables and the few that any program needs', async () => {
  const person = bot.newPerson();
  const { shows } = await person.runs('/errand tool everything.get-env');
  const names = [...shows.matchAll(/"(\w+)": "/g)].map(([, name]) => name ?? '');
  const usual = /^(?:HOME|LOGNAME|PATH|SHELL|TERM|USER|__CF\w+|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|\w+_CA_BUNDLE)$/;
  expect(names.filter((name) => !usual.test(name))).toEqual(['GREETING']);
});

test('an image is attached', async () => {
  const person = bot.newPerson();
  await person.runs('/errand tool everything.get-tiny-image');
  expect(filesIn(bot, person.sees())['image-1.png']?.subarray(1, 4).toString()).toBe('PNG');
});

test('resources and prompts are read like tools', async () => {
  const person = bot.newPerson();
  const run = async (call: string) => {
    const answers = await person.answersTo(() => person.runs(`/errand tool everything.${call}`));
    return answers.map(({ shows }) => shows).join('\n');
  };
  expect(await run('list_resources')).toMatch(/architecture\.md.*demo:\/\/resource\/dynamic\/text/s);
  expect(await run('read_resource {"uri": "demo://resource/dynamic/text/7"}')).toContain('Resource 7');
  expect(await run('read_resource {"uri": "demo://nothing"}')).toContain('not found');
  expect(await run('list_prompts')).toContain('city, state?');
  expect(await run('get_prompt {"name": "args-prompt", "arguments": {"city": "Oslo"}}')).toContain('weather in Oslo');
});

test('a server’s question is a button that opens a form, and its answer is typed', async () => {
  const person = bot.newPerson();
  const text = 'tool everything.trigger-elicitation-request';
  await bot.slack.command({ user: person.id, channel: person.dm, command: '/errand', text });
  const question = await appears(person, 'Please provide inputs');
  const values = { name: 'On call', integer: '7', check: ['true'], titledSingleSelectEnum: 'Wonder Woman' };
  expect(await fillsIn(bot, person, question, 'Answer', values)).toContain('Your full, legal name');
  const { shows } = await appears(person, 'Raw result');
  for (const typed of ['"integer": 7', '"check": true', '"number": 3.14', '"hero-3"']) expect(shows).toContain(typed);
  expect(shows).not.toContain('"email"');
});

test('progress shows on the card, and Cancel ends the call', async () => {
  await bot.stop();
  await bot.start({ cardAfterMs: 50 });
  const person = bot.newPerson();
  const text = 'tool everything.trigger-long-running-operation {"duration": 300, "steps": 600}';
  await bot.slack.command({ user: person.id, channel: person.dm, command: '/errand', text });
  await person.clicks(await appears(person, '/600'), 'Cancel');
  expect(person.sees()[0]?.shows).toMatch(/cancelled/i);
}, 120_000);
