import { expect, test } from '@jest/globals';
import { fieldOf, propertyOf, typedValue } from '../../../src/core/tools/mcp/fields.ts';
import { quickCheck, wholeCheck } from '../../../src/core/tools/mcp/schema.ts';

const of = (v: object, more: object = {}) => ({ type: 'object', properties: { v }, ...more });
const DRAFT_7 = { $schema: 'http://json-schema.org/draft-07/schema#' };
const tree = { type: 'object', properties: { kids: { type: 'array', items: { $ref: '#/$defs/tree' } } } };
const conditional = JSON.parse('{"if": {"required": ["a"]}, "then": {"required": ["b"]}}');

test.each<[string, Record<string, unknown>, unknown, unknown, string]>([
  [
    'a nested enum',
    of({ items: { properties: { e: { enum: ['a', 'b'] } } } }),
    [{ e: 'a' }],
    [{ e: 'c' }],
    'v.0.e: must be "a" or "b"',
  ],
  ['if and then', of(conditional), { a: 1, b: 2 }, { a: 1 }, 'v.b: is required'],
  ['not', of({ not: { const: 'root' } }), 'me', 'root', 'v: must NOT be valid'],
  ['dependentRequired', of({ dependentRequired: { a: ['b'] } }), {}, { a: 1 }, 'must have property b'],
  ['unevaluatedProperties', of({ unevaluatedProperties: false }), {}, { x: 1 }, 'v.x: is not a known argument'],
  ['uniqueItems', of({ uniqueItems: true }), [1, 2], [1, 1], 'duplicate'],
  ['a format', of({ type: 'string', format: 'date' }), '2028-02-29', '2027-02-29', 'format "date"'],
  [
    'a recursive reference',
    of({ $ref: '#/$defs/tree' }, { $defs: { tree } }),
    { kids: [{}] },
    { kids: [{ kids: 1 }] },
    'v.kids.0.kids',
  ],
  ['a tuple of draft 7', of({ items: [{ type: 'string' }] }, DRAFT_7), ['a', 1], [1], 'v.0: must be string'],
  ['a tuple of 2020', of({ prefixItems: [{ type: 'string' }] }), ['a', 1], [1], 'v.0: must be string'],
  ['a bound of draft 4', of({ id: 'v', minimum: 0, exclusiveMinimum: true }), 1, 0, 'must be > 0'],
  ['a property named id', of({ properties: { id: { type: 'integer' } } }), { id: 1 }, { id: 'x' }, 'v.id'],
  ['nullable', of({ type: 'string', nullable: true }), null, 1, 'must be string'],
  ['cents', of({ multipleOf: 0.01 }), 19.99, 0.001, 'multiple of'],
  ['a Python pattern', of({ pattern: '(?i)^(?P<team>[a-z]+)\\-\\d+$' }), 'OPS-1', 'ops', 'must match pattern'],
  ['the rest, beside a dangling reference', of({ $ref: '#/$defs/gone', maxLength: 1 }), 'a', 'ab', 'more than 1'],
])('enforces %s', (_name, schema, good, bad, problem) => {
  expect(wholeCheck(schema)({ v: good })).toBeNull();
  expect(wholeCheck(schema)({ v: bad })).toContain(problem);
});

test('the quick check hands over what zod cannot read, and nothing passes a broken schema', () => {
  expect(quickCheck(of(conditional))({ v: { a: 1 } })).toContain('v.b: is required');
  expect(wholeCheck(of({ type: 'strng' }))({})).toContain("the server's schema is broken");
});

test.each<[object, string, unknown]>([
  [{ type: 'string' }, '007', '007'],
  [{ type: 'integer' }, '-3', -3],
  [{ type: 'integer' }, '0x10', '0x10'],
  [{ type: 'integer' }, '9007199254740993', '9007199254740993'],
  [{ anyOf: [{ type: 'number' }, { type: 'null' }] }, '1.5', 1.5],
  [{ type: 'boolean' }, 'No', false],
  [{ type: 'boolean' }, 'maybe', 'maybe'],
  [{ $ref: '#/$defs/env' }, 'PROD', 'prod'],
  [{ type: 'array', items: { type: 'integer' } }, '1, 2', [1, 2]],
  [{ type: 'object' }, '{"a": 1}', { a: 1 }],
])('%j reads %j as %j', (property, typed, value) => {
  const schema = of(property, { $defs: { env: { type: 'string', enum: ['prod'] } } });
  expect(typedValue(propertyOf(schema, 'v'), typed)).toEqual(value);
});

test('more choices than Slack shows become a text field', () => {
  const choices = (count: number) => ({ enum: Array.from({ length: count }, (_, index) => `c${index}`) });
  expect([100, 101].map((count) => fieldOf('v', choices(count), true).kind)).toEqual(['select', 'text']);
  const lists = [10, 11].map((count) => fieldOf('v', { type: 'array', items: choices(count) }, true).kind);
  expect(lists).toEqual(['checkboxes', 'text']);
});
