import { afterAll, beforeAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { sql } from 'kysely';
import { type Database, openDatabase } from '../../../src/core/database/index.ts';
import { type Matching, matchesSearch, searchRank, searchVector } from '../../../src/core/database/text-search.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';

let place: TestDatabase;
let database: Database;

beforeAll(async () => {
  place = await createTestDatabase();
  database = await openDatabase(place.settings, createLogger('silent', []));
});
afterAll(async () => {
  await database.close();
  await place.drop();
});

async function search(text: string, query: string, matching: Matching = 'all') {
  const { rows } = await sql<{ found: boolean; rank: number }>`
    select ${matchesSearch('v', query, matching)} as found, ${searchRank('v', query)} as rank
    from (select ${searchVector(text)} as v) as stored`.execute(database.db);
  return rows[0] ?? { found: false, rank: 0 };
}

test.each([
  ['准备项目周报材料', '周报', true],
  ['准备项目周报材料', '周', true],
  ['准备项目周报材料', '料', true],
  ['准备项目周报材料', '项目 材料', true],
  ['准备项目周报材料', '月报', false],
  ['下周去报到', '周报', false],
  ['我的基线是DeepFM。', 'deepfm 基线', true],
  ['ＤｅｅｐＦＭ ｖ２', 'DeepFM V2', true],
  ['Weekly reports go out on Fridays', 'the Friday report', true],
  ['Weekly reports go out on Fridays', 'monthly report', false],
  ['Café in Zürich', 'zurich cafe', true],
  ['Отчёт по проекту', 'ОТЧЁТ', true],
  ['プロジェクトの週報', '週報', true],
  ['프로젝트 주간보고서', '보고서', true],
  ['see runs/din_v2.log', 'din', true],
  ['anything at all', 'the', false],
  ['anything at all', '', false],
])('%s, searched for "%s": %s', async (text, query, found) => {
  expect((await search(text, query)).found).toBe(found);
});

test('a text with more of the words ranks higher', async () => {
  const both = await search('项目周报 for DeepFM', '写 DeepFM 的周报', 'any');
  const one = await search('DeepFM review', '写 DeepFM 的周报', 'any');
  expect([both.found, one.found]).toEqual([true, true]);
  expect(both.rank).toBeGreaterThan(one.rank);
});

test('no character is query syntax, and no text is too long', async () => {
  const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.string());
  const findsMarker = async (text: string) => (await search(`marker ${text}`, `marker ${text}`)).found;
  await fc.assert(fc.asyncProperty(anyText, findsMarker), { seed: 4, numRuns: 60 });
  const long = Array.from({ length: 200_000 }, (_, at) => String.fromCodePoint(0x4e00 + ((at * at) % 20_011))).join('');
  expect(await findsMarker(long)).toBe(true);
});
