import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { checkedArguments } from '../../../src/core/agents/normalise.ts';
import { wireName } from '../../../src/core/agents/toolbox.ts';
import { jsonIn } from '../../../src/core/models/structured.ts';
import { describeTool } from '../../../src/core/tools/mcp/tool.ts';

/** Wednesday, in Shanghai. */
const context = { now: new Date('2026-10-21T04:00:00Z'), zone: 'Asia/Shanghai' };
const text = { type: 'string' };
const date = { type: 'string', format: 'date' };
const moment = { type: 'string', format: 'date-time' };

function checked(properties: object, input: unknown, more: object = {}) {
  const listed = { name: 'find', inputSchema: { type: 'object', properties, ...more } };
  return checkedArguments(describeTool(listed, { name: 'test' }, null), input, context);
}

test.each([
  [{ from: date, to: date }, { from: 'last week' }, { from: '2026-10-12', to: '2026-10-18' }],
  [
    { from: date, to: date },
    { from: '上个月', to: '上个月' },
    { from: '2026-09-01', to: '2026-09-30' },
  ],
  [{ from: date, to: date }, { from: 'the last 7 days' }, { from: '2026-10-15', to: '2026-10-21' }],
  [{ from: date, to: date }, { from: 'yesterday' }, { from: '2026-10-20' }],
  [
    { start_date: text, end_date: text },
    { start_date: 'this quarter' },
    { start_date: '2026-10-01', end_date: '2026-12-31' },
  ],
  [
    { since: moment, until: moment },
    { since: 'last week' },
    { since: '2026-10-11T16:00:00Z', until: '2026-10-18T15:59:59Z' },
  ],
  [
    { range: { type: 'object', properties: { start: date, end: date } } },
    { range: 'last week' },
    { range: { start: '2026-10-12', end: '2026-10-18' } },
  ],
  [{ due: { anyOf: [date, moment] } }, { due: 'tomorrow 3pm' }, { due: '2026-10-22T07:00:00Z' }],
  [{ due: { anyOf: [date, moment] } }, { due: 'Friday' }, { due: '2026-10-23' }],
  [
    { n: { type: 'integer' }, all: { type: 'boolean' } },
    { n: '5', all: 'true' },
    { n: 5, all: true },
  ],
  [{ tags: { type: 'array', items: { enum: ['Bug'] } } }, { tags: '["bug"]' }, { tags: ['Bug'] }],
  [{ note: text, kept: { type: ['string', 'null'] } }, { note: null, kept: null }, { kept: null }],
  [{ note: text }, '{"note": "5"}', { note: '5' }],
])('arguments are normalised: %#', (properties, given, value) => {
  expect(checked(properties, given)).toEqual({ value });
});

test.each([
  [{ query: text }, { query: 'last week' }],
  [
    { from: text, to: text },
    { from: 'today', to: 'Friday' },
  ],
  [{ date: text }, { date: 'the party on Friday' }],
  [{ date: { type: 'string', enum: ['today'] } }, { date: 'today' }],
  [{ anything: {} }, { anything: '5' }],
])('text stays text: %#', (properties, value) => {
  expect(checked(properties, value)).toEqual({ value });
});

test('a nested part is followed through a reference, and its fault is named', () => {
  const $defs = { row: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] } };
  const rows = { type: 'array', items: { $ref: '#/$defs/row' } };
  expect(checked({ rows }, { rows: [{ n: '1' }] }, { $defs })).toEqual({ value: { rows: [{ n: 1 }] } });
  expect(checked({ rows }, { rows: [{ n: 1 }, { n: 'many' }] }, { $defs })).toEqual({
    problem: expect.stringMatching(/rows.1.n/),
  });
});

test('any input gives arguments or a problem', async () => {
  const properties = { from: date, to: moment, list: { type: 'array', items: { properties: { due: text } } } };
  const input = fc.dictionary(fc.constantFrom('from', 'to', 'list', 'constructor'), fc.jsonValue());
  await fc.assert(
    fc.property(fc.oneof(input, fc.jsonValue()), (given) => {
      expect(Object.keys(checked(properties, given)).join()).toMatch(/^(value|problem)$/);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('every tool gets a name of its own that providers accept', () => {
  const names = [
    'a.b',
    'a.b.c',
    'a.b_c',
    'a__b.c',
    'a.b__c',
    '工单.查询',
    '工单.关闭',
    `a.${'x'.repeat(80)}`,
    `a.${'x'.repeat(81)}`,
  ];
  expect(new Set(names.map(wireName)).size).toBe(names.length);
  for (const name of names) expect(wireName(name)).toMatch(/^[\w-]{1,64}$/);
});

test.each(['{"a": [1]}', 'Here: {"a": [1]}. Enjoy!', 'See [this]:\n```json\n{"a": [1]}\n```\nAsk {me}.'])(
  'JSON is found in %j',
  (said) => {
    expect(jsonIn(said)).toEqual({ a: [1] });
  },
);
