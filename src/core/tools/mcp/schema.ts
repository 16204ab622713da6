import { createRequire } from 'node:module';
import type { ErrorObject, Options, ValidateFunction } from 'ajv';
import { z } from 'zod';
import { messageOf } from '../../../lib/errors.ts';

const MAX_PROBLEMS = 5;
const MAX_MISSING_REFS = 50;
/** Their values are data, or map names to schemas, so their keys are no keywords. */
const DATA = ['dependentRequired', 'const', 'enum', 'default', 'examples'];
const MAPS = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas', 'dependencies'];

type Schema = Record<string, unknown>;

/** Says what is wrong with a value, or null. */
export type Check = (value: unknown) => string | null;

/** For Errand's own schemas, which zod wrote. It spares a to-do request the compiling. */
export function quickCheck(schema: Schema): Check {
  try {
    const parser = z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema);
    return (value) => listed(parser.safeParse(value).error?.issues.map(({ path, message }) => at(path, message)));
  } catch {
    return wholeCheck(schema);
  }
}

/** All of JSON Schema, drafts 4 to 2020-12. Nothing passes a schema that cannot be read. */
export function wholeCheck(schema: Schema): Check {
  try {
    const validate = compile(schema);
    return (value) => (validate(value) ? null : listed(validate.errors?.map(describe)));
  } catch (error) {
    return () => `they cannot be checked, since the server's schema is broken: ${messageOf(error)}`;
  }
}

function compile(schema: Schema): ValidateFunction {
  // `check` cannot wait for an import.
  const require = createRequire(import.meta.url);
  const isOlder = /draft-0|2019-09/.test(String(schema.$schema)) || JSON.stringify(schema).includes('"items":[');
  const Ajv: typeof import('ajv').Ajv = require(isOlder ? 'ajv/dist/2019.js' : 'ajv/dist/2020.js');
  const options: Options = { strict: false, allErrors: true, meta: false, validateSchema: false, logger: false };
  const missing = new Set<string>();
  for (;;) {
    // One for each schema, so that two servers' `$id`s never meet.
    const ajv = new Ajv({ ...options, ownProperties: true, multipleOfPrecision: 9, code: { regExp } });
    require('ajv-formats')(ajv);
    try {
      return ajv.compile(modernised(schema, missing) as Schema);
    } catch (error) {
      // A reference is never fetched. What it stood for is left to the server, and the rest still holds.
      const ref = /^can't resolve reference (\S+)/.exec(messageOf(error))?.[1];
      if (!ref || missing.has(ref) || missing.size >= MAX_MISSING_REFS) throw error;
      missing.add(ref);
    }
  }
}

/** Servers in other languages write patterns that JavaScript's Unicode mode refuses. */
function regExp(pattern: string, flags: string): RegExp {
  const ignoreCase = pattern.startsWith('(?i)') ? 'i' : '';
  const source = pattern.replace(/^\(\?i\)/, '').replaceAll('(?P<', '(?<');
  try {
    return new RegExp(source, flags + ignoreCase);
  } catch {
    return new RegExp(source, ignoreCase);
  }
}
regExp.code = 'regExp';

/** Rewrites what draft 4 and OpenAPI spell otherwise, and drops the references in `missing`. */
function modernised(node: unknown, missing: Set<string>): unknown {
  if (Array.isArray(node)) return node.map((item) => modernised(item, missing));
  if (typeof node !== 'object' || node === null) return node;
  const { id: _id, $async: _async, ...schema } = node as Schema;
  for (const [key, value] of Object.entries(schema)) {
    if (MAPS.includes(key) && value && typeof value === 'object') {
      schema[key] = Object.fromEntries(Object.entries(value).map(([name, sub]) => [name, modernised(sub, missing)]));
    } else if (!DATA.includes(key)) schema[key] = modernised(value, missing);
  }
  if (typeof schema.exclusiveMinimum === 'boolean')
    schema.exclusiveMinimum = schema.exclusiveMinimum ? schema.minimum : undefined;
  if (typeof schema.exclusiveMaximum === 'boolean')
    schema.exclusiveMaximum = schema.exclusiveMaximum ? schema.maximum : undefined;
  if (typeof schema.required === 'boolean') delete schema.required;
  if (!schema.type) delete schema.nullable;
  if (missing.has(String(schema.$ref))) delete schema.$ref;
  return schema;
}

function describe({ instancePath, keyword, params, message = 'is not valid' }: ErrorObject): string {
  const path = instancePath
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  if (extra !== undefined) return at([...path, extra], 'is not a known argument');
  if (keyword === 'required') return at([...path, params.missingProperty], 'is required');
  const allowed: unknown[] | undefined = keyword === 'const' ? [params.allowedValue] : params.allowedValues;
  if (!allowed) return at(path, message);
  const choices = allowed.slice(0, 20).map((value) => JSON.stringify(value));
  return at(path, `must be ${choices.join(' or ')}${allowed.length > choices.length ? ' or …' : ''}`);
}

function at(path: PropertyKey[], message: string): string {
  return [path.join('.'), message].filter(Boolean).join(': ');
}

function listed(problems: string[] | undefined): string | null {
  return problems ? [...new Set(problems)].slice(0, MAX_PROBLEMS).join('; ') : null;
}
