import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { CLI } from '../../../support/process.ts';

const corpus = mkdtempSync(join(tmpdir(), 'errand-corpus-'));
afterAll(() => rmSync(corpus, { recursive: true }));

function errand(args: string[], input = '', TZ = 'UTC'): SpawnSyncReturns<string> {
  const env = { ...process.env, TZ, ERRAND_CORPUS: undefined };
  return spawnSync(process.execPath, [CLI, ...args], {
    input,
    env,
    encoding: 'utf8',
  });
}

const jsonLines = (rows: unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const parseLines = (text: string): unknown[] =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const now = '2026-03-08T02:30:00';

test('parse prints how a message is read', () => {
  const { stdout } = errand(['parse', 'pay R&amp;D every monday at 9, p1', '--now', now, '--tz', 'Asia/Tokyo']);
  expect(JSON.parse(stdout)).toEqual({
    intent: 'todo.add',
    title: 'pay R&D',
    due: '2026-03-09T09:00:00',
    recurrence: 'FREQ=WEEKLY;BYDAY=MO',
    priority: 'high',
  });
});

test('parse --jsonl answers every line, and names the fault of a bad one', () => {
  const rows = [
    { text: 'add tax\u2028form 5/6', now },
    { now },
    { text: 'x', tz: 'Mars/Base' },
    { text: 'x', now: 'soon' },
    7,
  ];
  const { stdout, status } = errand(['parse', '--jsonl'], `${jsonLines(rows)}\n{oops`);
  const faults = ['"text"', '"tz"', '"now"', 'object', 'empty', 'not JSON'].map((cause) => ({
    error: expect.stringContaining(cause),
  }));
  expect(parseLines(stdout)).toEqual([
    expect.objectContaining({ intent: 'todo.add', due: null, priority: 'medium' }),
    ...faults,
  ]);
  expect(status).toBe(0);
});

test("the machine's zone changes nothing", () => {
  const texts = [
    'in 10 minutes',
    'tomorrow',
    'March 8 at 2:45am',
    '2026-11-01T01:30',
    'every day at 2:30am',
    '下周三',
    '春节',
  ];
  const input = jsonLines(texts.map((text) => ({ text, now, tz: 'Europe/Berlin' })));
  const [first, ...others] = ['UTC', 'America/New_York', 'Pacific/Kiritimati'].map(
    (TZ) => errand(['parse', '--jsonl'], input, TZ).stdout,
  );
  expect(parseLines(first ?? '')).toMatchObject(texts.map(() => ({ due: expect.any(String) })));
  expect(others).toEqual([first, first]);
});

test('eval prints the figures and fails on a miss', () => {
  for (const folder of ['dates', 'intents']) mkdirSync(join(corpus, folder));
  const dates = [
    { text: 'tomorrow', now, accept: ['2026-03-09'] },
    { text: 'tomorrow', now, accept: ['2026-03-10'] },
    { text: 'no day here', now, accept: [] },
  ];
  writeFileSync(join(corpus, 'dates/a.jsonl'), jsonLines(dates));
  writeFileSync(join(corpus, 'intents/a.jsonl'), jsonLines([{ text: 'add milk', label: 'todo_write' }]));
  const { stdout, status } = errand(['eval', '--corpus', corpus]);
  expect(stdout).toMatch(/dates wrong +50\.0% +1\/2 +MISSED/);
  expect(stdout).toMatch(/to-do requests recognised +100\.0% +1\/1 +met/);
  expect(status).toBe(1);
});

test('eval says what it needs when there is no corpus', () => {
  expect(errand(['eval'])).toMatchObject({ status: 1, stderr: expect.stringContaining('ERRAND_CORPUS') });
  expect(errand(['eval', '--corpus', join(corpus, 'absent')])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('needs the folder'),
  });
});
