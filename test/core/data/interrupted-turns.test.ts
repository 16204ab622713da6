// 0.1.0 was stopped, as for an upgrade, while its model took three turns. That release's own code made the export.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { type ModelRequest, type ModelServer, startModelServer } from '../../support/model-server.ts';
import { RELEASES, startReleaseBot } from './release-bot.ts';
import { errand } from './support.ts';

const FIXTURE = join(RELEASES, '0.1.0', 'agent-turns');
const chat = mkdtempSync(join(tmpdir(), 'errand-release-'));
let database: TestDatabase;
let model: ModelServer;
let bot: Awaited<ReturnType<typeof startReleaseBot>>;
let shown: string;

beforeAll(async () => {
  database = await createTestDatabase();
  model = await startModelServer();
  const imported = await errand(['import', join(FIXTURE, 'export.jsonl')], database.env);
  expect(imported).toEqual({ code: 0, output: expect.stringContaining('Imported') });
  cpSync(join(FIXTURE, 'chat'), chat, { recursive: true });
  const answer = ({ latest }: ModelRequest) => (latest.includes('boiler') ? 'The boiler has one.' : 'Oldest first.');
  model.will(answer, answer);
  bot = await startReleaseBot({ ...database.env, ...model.env() }, chat, '2026-10-19T12:30:00Z');
  shown = await bot.showsWhenIdle();
});
afterAll(async () => {
  await bot?.close();
  await model.close();
  await database.drop();
  rmSync(chat, { recursive: true });
});

test('an answer that was written and not yet shown comes once, before the receipt of its to-do', async () => {
  expect(shown).toMatch(/Only the cake is missing.*Added.*Order cake.*Undo/s);
  expect(shown.match(/Only the cake is missing/g)).toHaveLength(1);
  expect(await bot.db.selectFrom('todos').select('title').execute()).toEqual([{ title: 'Order cake' }]);
});

test('a call that was asked for and not yet made is made once', () => {
  expect(shown).toContain('The boiler has one.');
  expect(bot.closed).toEqual(['boiler']);
});

test('a skill that was asked for is read', () => {
  expect(shown).toContain('Oldest first.');
  expect(model.requests.map(({ latest }) => latest)).toContainEqual(
    expect.stringContaining('Give every overdue to-do one decision'),
  );
});
