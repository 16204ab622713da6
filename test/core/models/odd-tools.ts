import type { OfferedTool } from '../../../src/core/models/exchange.ts';

const object = (properties: object, more = {}) => ({ type: 'object', properties, ...more });
const wide = Object.fromEntries([...'abcdefghij'].map((name) => [name, { $ref: '#' }]));

export const USE_TOOL: OfferedTool = {
  name: 'use_tool',
  description: 'Calls a tool by its name.',
  inputSchema: object({ name: { type: 'string' }, arguments: { type: 'object' } }, { required: ['name', 'arguments'] }),
};

export const ODD_SCHEMAS = {
  choice: {
    oneOf: [
      object({ kind: { const: 'a' }, a: { type: 'string' } }, { required: ['kind', 'a'] }),
      object({ kind: { const: 'b' } }, { required: ['kind'] }),
    ],
  },
  joined: {
    allOf: [{ $ref: '#/$defs/base' }, object({ b: { type: 'integer' } })],
    $defs: { base: object({ a: { type: 'string' } }) },
  },
  recursive: object({ name: { type: 'string' }, children: { type: 'array', items: { $ref: '#' } } }),
  dangling: object({ a: { $ref: '#/$defs/gone' }, b: { $ref: 'other.json' } }, { required: ['absent'] }),
  patterns: object({ path: { type: 'string', pattern: '^[^\\0]+$' }, id: { type: 'string', pattern: '\\d+(?=x)' } }),
  limits: object({
    text: { type: 'string', maxLength: 100_000 },
    list: { type: 'array', maxItems: 5000 },
    n: { type: 'number', exclusiveMinimum: 0 },
  }),
  map: object({
    labels: { type: 'object', propertyNames: { pattern: '^a' }, additionalProperties: { type: 'string' } },
  }),
  enums: object({
    level: { enum: [1, 2, null] },
    mark: { enum: ['', '\\', '"'] },
    none: { enum: [] },
    maybe: { type: ['string', 'null'] },
  }),
  tuple: object({ point: { type: 'array', items: [{ type: 'number' }, { type: 'string' }] }, any: true, never: false }),
  names: object({
    $filter: { type: 'string' },
    'ids[]': { type: 'string' },
    名字: { type: 'string' },
    type: { type: 'string' },
  }),
  broken: { type: 'text', properties: { a: null, b: { type: 7, required: true }, c: { anyOf: [] } }, required: 'a' },
  empty: {},
};
export const ENDLESS_SCHEMA = object(wide);

export const ODD_TOOLS: OfferedTool[] = [
  USE_TOOL,
  ...Object.entries(ODD_SCHEMAS).map(([name, inputSchema]) => ({ name, description: 'Odd.', inputSchema })),
];
