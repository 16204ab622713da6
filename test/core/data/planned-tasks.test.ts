// What the router and planner of 0.1.0 left unfinished goes on in the loop. That release's own code made the export.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { type ModelServer, startModelServer } from '../../support/model-server.ts';
import { RELEASES, startReleaseBot } from './release-bot.ts';
import { errand } from './support.ts';

const FIXTURE = join(RELEASES, '0.1.0', 'agent-tasks');
const chat = mkdtempSync(join(tmpdir(), 'errand-release-'));
let database: TestDatabase;
let model: ModelServer;
let bot: Awaited<ReturnType<typeof startReleaseBot>>;

beforeAll(async () => {
  database = await createTestDatabase();
  model = await startModelServer();
  const imported = await errand(['import', join(FIXTURE, 'export.jsonl')], database.env);
  expect(imported).toEqual({ code: 0, output: expect.stringContaining('Imported') });
  cpSync(join(FIXTURE, 'chat'), chat, { recursive: true });
  bot = await startReleaseBot({ ...database.env, ...model.env() }, chat, '2026-10-19T12:30:00Z');
});
afterEach(() => {
  bot.closed.length = 0;
  model.verify();
});
afterAll(async () => {
  await bot?.close();
  await model.close();
  await database.drop();
  rmSync(chat, { recursive: true });
});

const call = (tool: string, title: string) => ({ calls: [{ tool: `tickets.${tool}`, args: { title } }] });

test('a plan that waits for approval runs on that one approval', async () => {
  model.will({ expect: 'close printer', text: 'The printer ticket is gone.' });
  expect(await bot.approves('printer')).toMatch(/The printer ticket is gone.*What was changed:\s+• tickets\.close/s);
  expect(bot.closed).toEqual(['printer']);
});

test('a step’s write that waits for approval is made once, and its model goes on with the same tools', async () => {
  model.will({ expect: /find oldest.*close fax/s, text: 'The fax ticket is gone.' });
  expect(await bot.approves('fax')).toMatch(/The fax ticket is gone.*What was changed:\s+• tickets\.close/s);
  expect(bot.closed).toEqual(['fax']);
  expect(model.requests[0]?.tools).toEqual(expect.arrayContaining(['tickets__find', 'tickets__close']));
});

test('the answer to a waiting question reaches the model', async () => {
  model.will({ expect: 'The person answered: Berlin', ...call('find', 'heating') }, 'Berlin has one.');
  expect(await bot.presses('Berlin', 'Which office?')).toContain('Berlin has one.');
  expect(bot.closed).toEqual(['heating']);
});

test('a task that failed while planning begins again on Retry', async () => {
  model.will({ expect: 'about the lift', ...call('find', 'lift') }, 'The lift has one.');
  expect(await bot.presses('Retry', 'The model is away')).toContain('The lift has one.');
  expect(bot.closed).toEqual(['lift']);
});

test('one that failed after Edit follows the person’s version, and not the plan that they rewrote', async () => {
  model.will({ expect: /wall painted.*Ask for green paint/s, ...call('find', 'green paint') }, 'Green is on order.');
  // That plan opens a ticket for blue paint, which needs no approval.
  expect(await bot.presses('Retry', 'The model is out')).toContain('Green is on order.');
  expect(bot.closed).toEqual(['green paint']);
});

test('a saved template follows its plan', async () => {
  model.will({ expect: 'find backups', text: 'The backups are still fine.' });
  expect(await bot.says('run template Backups')).toContain('The backups are still fine.');
  expect(bot.closed).toEqual(['backups']);
});
