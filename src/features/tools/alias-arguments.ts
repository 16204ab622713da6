import {
  type FormValues,
  type ObjectSchema,
  type Property,
  propertyOf,
  type ToolArguments,
  typedValue,
} from '../../index.ts';
import { type Alias, PLACEHOLDER, slotNames } from './language/alias-pattern.ts';

/** What a person must supply: the pattern's placeholders, and what else the tool requires. */
export interface Slot {
  name: string;
  property: Property;
  /** It is the argument of its own name, since the alias's `args` place it nowhere. */
  direct: boolean;
}

export function slotsOf(alias: Alias, schema: ObjectSchema): Slot[] {
  const placed = new Map<string, Property>();
  const visit = (value: unknown, property: Property): void => {
    if (Array.isArray(value)) for (const item of value) visit(item, property.items ?? {});
    else if (typeof value === 'object' && value !== null) {
      const inner = { ...schema, properties: (property as ObjectSchema).properties };
      for (const [key, member] of Object.entries(value)) visit(member, propertyOf(inner, key));
    } else if (typeof value === 'string') {
      for (const [whole, name = ''] of value.matchAll(PLACEHOLDER)) {
        if (whole === value || !placed.has(name)) placed.set(name, whole === value ? property : { type: 'string' });
      }
    }
  };
  visit(alias.args, schema as Property);
  // Only an approval supplies `confirm`.
  const required = (schema.required ?? []).filter((name) => name !== 'confirm' && !Object.hasOwn(alias.args, name));
  const named = slotNames(alias);
  return [...new Set([...named, ...required])].map((name) => {
    const property = named.includes(name) ? placed.get(name) : undefined;
    return { name, property: property ?? propertyOf(schema, name), direct: !property || required.includes(name) };
  });
}

export function isGiven(values: FormValues, { name }: Slot): boolean {
  return Object.hasOwn(values, name) && values[name] !== null;
}

/** What a person typed is put in once, and never read for placeholders itself. */
export function argumentsOf(alias: Alias, slots: Slot[], values: FormValues): ToolArguments {
  const typed = new Map(
    slots.map((slot) => {
      const value = isGiven(values, slot) ? typedValue(slot.property, values[slot.name] ?? null) : undefined;
      return [slot.name, value ?? slot.property.default];
    }),
  );
  const fill = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(fill);
    if (typeof value === 'object' && value !== null) {
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, fill(member)]));
    }
    if (typeof value !== 'string') return value;
    const [first] = value.matchAll(PLACEHOLDER);
    if (first?.[0] === value && typed.has(first[1] ?? '')) return typed.get(first[1] ?? '');
    return value.replace(PLACEHOLDER, (whole, name: string) =>
      typed.has(name) ? String(typed.get(name) ?? '') : whole,
    );
  };
  const direct = slots.filter((slot) => slot.direct).map(({ name }) => [name, typed.get(name)]);
  return JSON.parse(JSON.stringify({ ...(fill(alias.args) as object), ...Object.fromEntries(direct) }));
}
