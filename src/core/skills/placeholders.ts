import { isRecord } from '../../lib/record.ts';
import { PLACEHOLDER } from './inputs.ts';

export interface Filled {
  text: string;
  /** Placeholders that had no value. They stay in the text as written. */
  missing: string[];
}

/** Fills `{{name}}` and `{{name.part}}` in one pass, so that braces in a value stay text. */
export function fillPlaceholders(template: string, values: Record<string, unknown>): Filled {
  const missing = new Set<string>();
  const text = template.replace(PLACEHOLDER, (written, name: string) => {
    const value = own(values, name) ?? name.split('.').reduce(own, values);
    if (value !== undefined && value !== null) return asText(value);
    missing.add(name);
    return written;
  });
  return { text, missing: [...missing] };
}

function own(holder: unknown, key: string): unknown {
  return (isRecord(holder) || Array.isArray(holder)) && Object.hasOwn(holder, key)
    ? Reflect.get(holder, key)
    : undefined;
}

function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
