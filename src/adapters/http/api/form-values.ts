import { z } from 'zod';
import type { Field, Form, FormValues } from '../../../core/types/view.ts';
import { badRequest } from './errors.ts';

/** What Slack's modal would submit: it starts from each field's value, and lets nothing unfit through. */
export function fillForm({ fields }: Form, given: FormValues): FormValues {
  const initial = Object.fromEntries(fields.map(({ name, value }) => [name, value ?? null]));
  const schema = z.strictObject(Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)])));
  const result = schema.safeParse({ ...initial, ...given });
  if (!result.success) throw badRequest(result.error, 'body.values');
  return result.data;
}

function schemaOf(field: Field): z.ZodType<FormValues[string]> {
  const emptied = (given: unknown): unknown => (given === '' || (Array.isArray(given) && !given.length) ? null : given);
  const filled: z.ZodType<FormValues[string]> = filledSchema(field);
  const required = z.custom((given) => given !== null, 'It must be filled in').pipe(filled);
  const empty = field.kind === 'checkboxes' ? [] : null;
  return z.preprocess(emptied, field.optional ? filled.nullable().transform((value) => value ?? empty) : required);
}

function filledSchema(field: Field): z.ZodType<string | string[]> {
  switch (field.kind) {
    case 'text':
      return field.maxLength ? z.string().max(field.maxLength) : z.string();
    case 'date':
      return z.iso.date('Write it like 2026-10-19');
    case 'time':
      return z.iso.time({ precision: -1, error: 'Write it like 14:30' });
    case 'select':
      return z.enum(field.options.map(({ value }) => value));
    case 'checkboxes':
      return z.array(z.enum(field.options.map(({ value }) => value))).transform((values) => [...new Set(values)]);
  }
}
