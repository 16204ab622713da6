import { isRecord } from '../../lib/record.ts';
/** The parts of JSON Schema that normalising looks at. */
export interface Schema {
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  $ref?: string;
}

export const MAX_DEPTH = 12;

/** The schema's branches, with references followed. */
export function alternatives(schema: Schema, root: Schema, depth = 0): Schema[] {
  if (depth > MAX_DEPTH || !isRecord(schema as unknown)) return [];
  const path = schema.$ref?.split('/').slice(1);
  const target = path?.reduce<unknown>((node, key) => (isRecord(node) ? node[key] : undefined), root) as Schema;
  const inner = path ? [target] : (schema.anyOf ?? schema.oneOf);
  if (!inner) return [schema];
  const described = (option: Schema): Schema => ({ description: schema.description, ...option });
  return inner.flatMap((option) => alternatives(option, root, depth + 1)).map(described);
}

/** A schema that names no type takes any. */
export function allows(options: Schema[], type: string): boolean {
  return options.length === 0 || options.some((option) => [option.type ?? type].flat().includes(type));
}
