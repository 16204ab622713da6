import { isRecord } from '../../lib/record.ts';

type Node = Record<string, unknown>;

/** The part of JSON Schema that every provider takes. */
export interface Portable {
  type?: string;
  description?: string;
  enum?: unknown[];
  properties?: Record<string, Portable>;
  required?: string[];
  additionalProperties?: true;
  items?: Portable;
  anyOf?: Portable[];
}

export interface Dialect {
  /** Gemini may refuse an object with no properties, or leave it empty, so it writes one as JSON in a string. */
  gemini?: boolean;
  /** Claude refuses an argument whose name is like `$filter` or `ids[]`. */
  claude?: boolean;
  /** Only the arguments' own names and types, for a server that refused more. */
  flat?: boolean;
}

interface Walk extends Dialect {
  root: Node;
  /** References can multiply a small schema without end. */
  nodesLeft: number;
}

const MAX_DEPTH = 8;
const MAX_NODES = 1000;
const MAX_CHOICES = 250;
const MAX_HINT_LENGTH = 120;
const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];
const AS_TEXT = 'A JSON object, written as a string.';
/** Each of these is refused somewhere or breaks llama.cpp's grammar, so the model is told of them in words. */
const HINTS = [
  ...['format', 'pattern', 'default', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ...['minLength', 'maxLength', 'minItems', 'maxItems'],
];

/** A looser schema than the tool's own, which still checks the arguments. */
export function portableSchema(schema: unknown, dialect: Dialect = {}): Portable {
  const root = isRecord(schema) ? schema : {};
  const walk = { ...dialect, root, nodesLeft: MAX_NODES };
  const node = withBranchesJoined(resolved(root, walk), walk);
  const all = Object.entries(recordOf(node.properties));
  const named = all.filter(([name]) => !dialect.claude || /^[\w.-]{1,64}$/.test(name));
  const others = all.filter((entry) => !named.includes(entry)).map(([name]) => name);
  const also = others.length > 0 ? `It also takes: ${others.join(', ')}.` : undefined;
  const open = also !== undefined || takesMore(node);
  return {
    ...objectOf({ ...node, properties: Object.fromEntries(named), additionalProperties: open }, walk, 0),
    ...described(node.description, also),
  };
}

/** Undoes what `portableSchema` asked to have written as a string. */
export function restoredInput(value: unknown, schema: Portable | undefined): unknown {
  const options = schema?.anyOf ?? (schema ? [schema] : []);
  if (Array.isArray(value)) return value.map((item) => restoredInput(item, options.find(({ items }) => items)?.items));
  if (isRecord(value)) {
    const inner = (name: string): Portable | undefined =>
      options.map(({ properties }) => properties?.[name]).find(Boolean);
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, restoredInput(item, inner(name))]));
  }
  if (typeof value !== 'string' || !options.some(({ description }) => description?.endsWith(AS_TEXT))) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return isRecord(parsed) ? parsed : value;
  } catch {
    return value;
  }
}

function convert(given: unknown, walk: Walk, depth: number): Portable {
  const own = resolved(given, walk);
  const node = own.properties ? withBranchesJoined(own, walk) : own;
  const isLast = depth >= (walk.flat ? 1 : MAX_DEPTH) || walk.nodesLeft <= 0;
  const branches = branchesOf(node).filter((branch) => isRecord(branch));
  const types = typesOf(node);
  if (branches.length > 0 && !node.properties && !isLast) {
    const { anyOf: _any, oneOf: _one, description, ...shared } = node;
    const options = branches.map((branch) => convert({ ...shared, ...resolved(branch, walk) }, walk, depth + 1));
    return choice(options, description);
  }
  if (types.length === 0) return choice(anyValue(walk), node.description, hintsOf(node));
  const options = types.map((type): Portable => {
    if (type === 'object') {
      return isLast || Object.keys(recordOf(node.properties)).length === 0
        ? anyObject(walk)
        : objectOf(node, walk, depth);
    }
    if (type === 'array') {
      const tuple = node.prefixItems ?? node.items;
      const items = Array.isArray(tuple) ? { anyOf: tuple } : tuple;
      return { type, items: isLast ? { anyOf: anyItem(walk) } : convert(items, walk, depth + 1) };
    }
    const words = choicesOf(node).filter((value) => typeof value === 'string');
    return type === 'string' && isPlainEnum(node) ? { type, enum: [...new Set(words)] } : { type };
  });
  return choice(options, node.description, hintsOf(node));
}

function objectOf(node: Node, walk: Walk, depth: number): Portable {
  const entries = Object.entries(recordOf(node.properties)).filter(([, inner]) => inner !== false);
  const required = entries.map(([name]) => name).filter((name) => listOf(node.required).includes(name));
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, inner]) => [name, convert(inner, walk, depth + 1)])),
    ...(required.length > 0 && { required }),
    ...(takesMore(node) && !walk.gemini && { additionalProperties: true }),
  };
}

function choice(options: Portable[], ...about: unknown[]): Portable {
  const anyOf = [
    ...new Map(options.flatMap((one) => one.anyOf ?? one).map((one) => [JSON.stringify(one), one])).values(),
  ];
  const [only] = anyOf;
  return anyOf.length === 1 && only
    ? { ...only, ...described(...about, only.description) }
    : { anyOf, ...described(...about) };
}

function anyObject({ gemini }: Walk): Portable {
  return gemini ? { type: 'string', description: AS_TEXT } : { type: 'object', additionalProperties: true };
}

function anyItem(walk: Walk): Portable[] {
  return [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }, anyObject(walk)];
}

/** Spelled out, since some servers refuse a schema with no type. */
function anyValue(walk: Walk): Portable[] {
  return [...anyItem(walk), { type: 'array', items: { anyOf: anyItem(walk) } }];
}

/** With its reference and `allOf` folded in. A reference that leads nowhere allows anything. */
function resolved(given: unknown, walk: Walk, depth = 0): Node {
  const { $ref, allOf, ...node } = recordOf(given);
  if (walk.nodesLeft-- <= 0 || depth > MAX_DEPTH) return node;
  const path = typeof $ref === 'string' && /^#(?:\/|$)/.test($ref) ? $ref.split('/').slice(1) : undefined;
  const target = path?.reduce<unknown>(
    (parent, key) => Object(parent)[key.replaceAll('~1', '/').replaceAll('~0', '~')],
    walk.root,
  );
  const parts = [target, ...listOf(allOf)].filter(isRecord).map((part) => resolved(part, walk, depth + 1));
  const all = [...parts, node];
  const properties = all.map((part) => part.properties).filter(isRecord);
  return {
    ...Object.assign({}, ...all),
    ...(properties.length > 0 && { properties: Object.assign({}, ...properties) }),
    required: all.flatMap((part) => listOf(part.required)),
  };
}

/** One object that takes the properties of every branch, since no provider takes a choice at the top. */
function withBranchesJoined(node: Node, walk: Walk): Node {
  const branches = branchesOf(node).map((branch) => resolved(branch, walk));
  if (branches.length === 0) return node;
  const declared = branches.flatMap(({ properties }) => Object.entries(recordOf(properties)));
  const names = [...new Set(declared.map(([name]) => name))];
  const joined = names.map((name) => [name, { anyOf: declared.filter(([key]) => key === name).map(([, one]) => one) }]);
  const inAll = listOf(branches[0]?.required).filter((name) =>
    branches.every(({ required }) => listOf(required).includes(name)),
  );
  return {
    ...node,
    properties: { ...Object.fromEntries(joined), ...recordOf(node.properties) },
    required: [...listOf(node.required), ...inAll],
  };
}

function typesOf(node: Node): string[] {
  const stated = TYPES.filter((type) => [node.type].flat().includes(type));
  if (stated.length > 0) return node.nullable === true ? [...stated, 'null'] : stated;
  if (node.properties) return ['object'];
  if (node.items) return ['array'];
  const listed = choicesOf(node).map((value) =>
    value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value,
  );
  return TYPES.filter((type) => listed.some((found) => found === type));
}

/** Gemini takes only words that are not empty, and llama.cpp does not escape a backslash. */
function isPlainEnum(node: Node): boolean {
  const values = choicesOf(node).filter((value) => value !== null);
  const isPlain = (value: unknown): boolean => typeof value === 'string' && /^[^\\"\p{Cc}]+$/u.test(value);
  return values.length > 0 && values.length <= MAX_CHOICES && values.every(isPlain);
}

function hintsOf(node: Node): string | undefined {
  const isNoBound = (value: unknown): boolean =>
    typeof value === 'number' && Math.abs(value) >= Number.MAX_SAFE_INTEGER;
  const hints = HINTS.filter((name) => node[name] !== undefined && !isNoBound(node[name]))
    .map((name) => `${name} ${name === 'default' ? JSON.stringify(node[name]) : node[name]}`)
    .filter((hint) => hint.length <= MAX_HINT_LENGTH);
  const values = choicesOf(node);
  if (values.length > 0 && values.length <= MAX_CHOICES && !isPlainEnum(node))
    hints.push(`one of ${JSON.stringify(values)}`);
  return hints.length > 0 ? `(${hints.join(', ')})` : undefined;
}

function described(...texts: unknown[]): Pick<Portable, 'description'> {
  const description = texts.filter((text) => typeof text === 'string' && text !== '').join(' ');
  return description ? { description } : {};
}

const takesMore = (node: Node): boolean => Boolean(node.additionalProperties || node.patternProperties);
const choicesOf = (node: Node): unknown[] => ('const' in node ? [node.const] : listOf(node.enum));
const branchesOf = (node: Node): unknown[] => listOf(node.anyOf ?? node.oneOf);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const recordOf = (value: unknown): Node => (isRecord(value) ? value : {});
