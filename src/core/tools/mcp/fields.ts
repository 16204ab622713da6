import type { Field, FormValues } from '../../types/view.ts';

// Slack's limits on a modal's inputs.
const MAX_OPTIONS = 100;
const MAX_CHECKBOXES = 10;
const MAX_OPTION_LENGTH = 150;
const MAX_TEXT_LENGTH = 3000;
const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const TRUE = /^(?:true|yes|y|on|1|是)$/i;
const FALSE = /^(?:false|no|n|off|0|否)$/i;

/** What a form needs of a JSON Schema. */
export interface Property {
  type?: string | string[];
  title?: string;
  description?: string;
  format?: string;
  default?: unknown;
  maxLength?: number;
  const?: unknown;
  enum?: unknown[];
  enumNames?: string[];
  oneOf?: Property[];
  anyOf?: Property[];
  items?: Property;
  $ref?: string;
}

export interface ObjectSchema {
  properties?: Record<string, object>;
  required?: string[];
}

/** A property with its local reference followed, and "X or null" read as X. */
export function propertyOf(schema: ObjectSchema, name: string): Property {
  const plain = (property: Property, depth: number): Property => {
    const { $ref, anyOf, ...own } = property;
    const branches = anyOf?.filter(({ type }) => type !== 'null');
    const pointer = $ref?.startsWith('#/') ? $ref.split('/').slice(1) : null;
    const target = pointer?.reduce<unknown>((node, key) => (node as Record<string, unknown>)?.[key], schema);
    const inner = (target as Property | undefined) ?? (branches?.length === 1 ? branches[0] : undefined);
    if (depth > 5) return property;
    if (inner) return plain({ ...inner, ...own }, depth + 1);
    return property.items ? { ...property, items: plain(property.items, depth + 1) } : property;
  };
  return plain(schema.properties?.[name] ?? {}, 0);
}

function typesOf({ type, anyOf, oneOf }: Property): string[] {
  return [type ?? (anyOf ?? oneOf ?? []).flatMap(typesOf)].flat();
}

function choicesOf(property: Property): { value: unknown; label: string }[] {
  const { enum: values, enumNames, oneOf, anyOf } = property;
  if (values) return values.map((value, index) => ({ value, label: enumNames?.[index] || String(value) }));
  const branches = oneOf ?? anyOf ?? [];
  if (!branches.every((branch) => 'const' in branch)) return [];
  return branches.map((branch) => ({ value: branch.const, label: branch.title || String(branch.const) }));
}

/** `given` is what the person typed before; otherwise the field starts with its default. */
export function fieldOf(name: string, property: Property, required: boolean, given?: FormValues[string]): Field {
  const types = typesOf(property);
  const isList = types.includes('array');
  const start = given === undefined ? property.default : typedValue(property, given);
  const choices = choicesOf(isList ? (property.items ?? {}) : property);
  const options = choices.map(({ value, label }) => ({ value: String(value), label }));
  const fit = options.length > 0 && options.every(({ value }) => value && value.length <= MAX_OPTION_LENGTH);
  const optional = !required || property.default !== undefined;
  const base = { name, label: property.title || name, hint: property.description, optional };

  if (types[0] === 'boolean') {
    const box = { value: 'true', label: base.label };
    return { ...base, optional: true, kind: 'checkboxes', options: [box], value: start === true ? ['true'] : [] };
  }
  if (fit && isList && options.length <= MAX_CHECKBOXES) {
    return { ...base, kind: 'checkboxes', options, value: Array.isArray(start) ? start.map(String) : [] };
  }
  const value = asText(start);
  if (fit && !isList && options.length <= MAX_OPTIONS) return { ...base, kind: 'select', options, value };
  if (property.format === 'date') return { ...base, kind: 'date', value: value?.match(/^\d{4}-\d\d-\d\d$/)?.[0] };
  const hint = [base.hint, options.map((option) => option.value).join(', ')].filter(Boolean).join('\n');
  const maxLength = property.maxLength ? Math.min(property.maxLength, MAX_TEXT_LENGTH) : undefined;
  const multiline = types.includes('object') || value?.includes('\n');
  return { ...base, hint, kind: 'text', value: value?.slice(0, MAX_TEXT_LENGTH), maxLength, multiline };
}

function asText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Typed text as the type that the schema wants. What does not convert stays text, for the check to name. */
export function typedValue(property: Property, given: FormValues[string]): unknown {
  const types = typesOf(property);
  if (given === null || given === '') return types.includes('string') ? (given ?? undefined) : undefined;
  if (Array.isArray(given)) {
    return types[0] === 'boolean' ? given.length > 0 : given.map((item) => typedValue(property.items ?? {}, item));
  }
  const text = given.trim();
  const choices = choicesOf(property).map(({ value }) => value);
  const chosen =
    choices.find((value) => String(value) === text) ??
    choices.find((value) => String(value).toLowerCase() === text.toLowerCase());
  if (chosen !== undefined) return chosen;
  if (types.includes('string')) return given;
  if ((types.includes('number') || types.includes('integer')) && NUMBER.test(text)) {
    // A long id that was rounded would name something else.
    return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : given;
  }
  if (types.includes('boolean') && (TRUE.test(text) || FALSE.test(text))) return TRUE.test(text);
  if (types.includes('array') && !text.startsWith('[')) {
    const items = text.split(/[,，\n]/).map((item) => item.trim());
    return typedValue(property, items.filter(Boolean));
  }
  if (!types.includes('array') && !types.includes('object')) return given;
  try {
    return JSON.parse(text);
  } catch {
    return given;
  }
}
