import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import iconv from 'iconv-lite';
import { readEnvFile, variablesIn } from '../../../src/adapters/cli/env-file.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-env-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content: string | Buffer) {
  writeFileSync(join(folder, '.env.errand'), content);
  return Object.fromEntries(variablesIn(readEnvFile(join(folder, '.env.errand'))));
}

test.each([
  ['A=b', 'b'],
  ['  export A = b  ', 'b'],
  ['A=postgres://u:p#$1=@host/db', 'postgres://u:p#$1=@host/db'],
  ['A=b # why', 'b'],
  ['A= # none yet', ''],
  ['A="b # c" # "why"', 'b # c'],
  [`A='{"b": 1}'`, '{"b": 1}'],
  ['A=C:\\new\\data', 'C:\\new\\data'],
  ['A=old\nA=new', 'new'],
])('%j gives %j', (line, value) => expect(read(line)).toEqual({ A: value }));

test.each(['utf-8', 'utf-16le', 'utf-16be'])('as Windows saves it, in %s', (encoding) => {
  const bytes = iconv.encode('A=数据\r\n\r\n# note\r\nB=c\r\n', encoding, { addBOM: true });
  expect(read(bytes)).toEqual({ A: '数据', B: 'c' });
});

test.each([
  ['A: hunter2', /line 2: write it as NAME=value/],
  ['A="hunter2', /line 2: the value of A needs a pair of straight quotes/],
  ['A=“hunter2”', /line 2: the value of A needs a pair of straight quotes/],
  ['NODE_EXTRA_CA_CERTS=hunter2', /line 2: Node reads NODE_EXTRA_CA_CERTS before this file/],
])('%j is refused by its line, which is not shown', (line, cause) => {
  expect(() => read(`# first\n${line}`)).toThrow(cause);
  expect(() => read(`# first\n${line}`)).not.toThrow(/hunter2/);
});

test('a file over 1 MB is refused', () => expect(() => read(`A=${'b'.repeat(1_000_000)}`)).toThrow(/over 1 MB/));
