import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Evals } from '../../console/contract.ts';

const FOLDER = 'evals';

const run = { at: z.iso.datetime(), met: z.boolean() };
const languageSchema = z.object({
  ...run,
  figures: z.array(
    z.object({
      name: z.string(),
      value: z.number(),
      unit: z.enum(['%', 'ms']),
      rows: z.number(),
      target: z.union([z.object({ atLeast: z.number() }), z.object({ atMost: z.number() })]).optional(),
      met: z.boolean(),
    }),
  ),
});
const tasksSchema = z.object({
  ...run,
  model: z.string(),
  scenarios: z.array(
    z.object({
      name: z.string(),
      passed: z.boolean(),
      missed: z.array(z.string()),
      turns: z.number(),
      tokens: z.number(),
      ms: z.number(),
    }),
  ),
});

/** Keeps the latest results of one kind in the data folder. */
export async function saveEval<Kind extends keyof Evals>(
  home: string,
  kind: Kind,
  results: NonNullable<Evals[Kind]>,
): Promise<void> {
  await mkdir(join(home, FOLDER), { recursive: true, mode: 0o700 });
  const file = join(home, FOLDER, `${kind}.json`);
  // The console may read it at any moment.
  await writeFile(`${file}.${process.pid}`, JSON.stringify(results));
  await rename(`${file}.${process.pid}`, file);
}

/** A missing or damaged file counts as no run. */
export async function savedEvals(home: string): Promise<Evals> {
  const read = <Results>(kind: keyof Evals, schema: z.ZodType<Results>): Promise<Results | null> =>
    readFile(join(home, FOLDER, `${kind}.json`), 'utf8')
      .then((text) => schema.parse(JSON.parse(text)))
      .catch(() => null);
  return { language: await read('language', languageSchema), tasks: await read('tasks', tasksSchema) };
}
