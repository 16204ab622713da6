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
