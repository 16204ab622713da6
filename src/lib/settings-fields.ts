import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';

const MEMBER_ID = 'must be a Slack member id, such as U012AB3CD';

/** A group of settings whose errors say what it takes. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, { error: `takes the settings ${Object.keys(shape).join(', ')}` });
}

export function list<Item extends z.ZodType>(item: Item, example: string): z.ZodArray<Item> {
  return z.array(item, { error: `must be a list, such as ${example}` });
}

/** A value that came from a variable is text. */
export function positive(example: number): z.ZodType<number> {
  const error = `must be a number above 0, such as ${example}`;
  return z.union([z.number(), z.string().transform(Number)], { error }).pipe(z.number({ error }).positive({ error }));
}

/** A path, made absolute from `folder`. */
export function pathFrom(folder: string): z.ZodType<string> {
  return text.transform((path) => resolve(folder, path.replace(/^~(?=\/|$)/, homedir)));
}

export const text = z.string({ error: 'must be text' }).min(1, 'must not be empty');
export const flag = z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' });
export const members = list(z.string({ error: MEMBER_ID }).regex(/^[UW]\w+$/, MEMBER_ID), '[U012AB3CD]');

export function named<Item extends z.ZodType>(item: Item): z.ZodRecord<z.ZodString, Item> {
  return z.record(z.string().regex(/^[A-Za-z][\w-]{0,47}$/), item, {
    error: 'must be an entry with a name of letters, digits, _ and -',
  });
}

export function amount(usual: number, most: number): z.ZodType<number> {
  return positive(usual)
    .pipe(z.number().max(most, `must be at most ${most}`))
    .default(usual);
}

const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'must be text or a number' });

export const word = scalar.transform(String);

export const pairs = z.record(z.string(), word, { error: 'must hold names and values' }).default({});

const EXIT_CODE = 'must be an exit code, from 0 to 255';

export const exitCodes = list(
  word.transform(Number).pipe(z.int(EXIT_CODE).min(0, EXIT_CODE).max(255, EXIT_CODE)),
  '[1]',
);

export const yesOrNo = flag.default(false);

export const risk = z.enum(['read', 'write', 'destructive'], { error: 'must be read, write or destructive' });

export function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
