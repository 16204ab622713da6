import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { evaluateWorkplace } from '../../src/dev/evals/workplace.ts';

test('a message is judged by what becomes of the list', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'errand-cases-'));
  const file = join(folder, 'cases.jsonl');
  const rows = [
    { open: [{ title: 'upgrade redis' }] },
    { text: 'redis ✅', expect: [{ done: 1 }] },
    { text: 'pay rent every friday', expect: [{ add: ['rent', 'pay rent'], due: '2026-03-06', rule: 'BYDAY=FR' }] },
    { text: 'write RCA for the p1 on sunday', mayAsk: true, expect: [{ add: 'write RCA for the p1 on sunday' }] },
    { text: 'call the bank friday', expect: [{ add: 'call the bank' }] },
    { text: 'the deploy failed at 3pm', expect: [{ add: 'the deploy failed' }] },
    { text: 'done 9', expect: [{ done: 1 }] },
  ];
  await writeFile(file, rows.map((row) => JSON.stringify(row)).join('\n'));
  const { met, faults } = await evaluateWorkplace(file).finally(() => rm(folder, { recursive: true }));
  expect(met).toBe(false);
  expect(faults.map(({ text, verdict }) => [text, verdict])).toEqual([
    ['call the bank friday', 'wrong write'],
    ['the deploy failed at 3pm', 'asked'],
    ['done 9', 'missed'],
  ]);
}, 120_000);
