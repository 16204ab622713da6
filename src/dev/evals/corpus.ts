import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { summaryInput } from '../../adapters/cli/parse-summary.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';

const dateRow = summaryInput.extend({ accept: z.array(z.string()) });
const intentRow = summaryInput.extend({ label: z.enum(['todo_read', 'todo_write', 'other']) });

export type DateRow = z.infer<typeof dateRow>;
export type IntentRow = z.infer<typeof intentRow>;

export interface Corpus {
  /** Any value in `accept` is right. None means that the text has no date. */
  dates: DateRow[];
  /** Texts that repeat. Their labels are too coarse to check a rule by, so only finding one counts. */
  repeats: DateRow[];
  intents: IntentRow[];
}

const REPEATS_FILE = 'recurrence.jsonl';

async function filesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    throw new SetupError(`The corpus needs the folder ${folder}: ${messageOf(error)}`);
  });
  const files = names.filter((name) => name.endsWith('.jsonl')).sort();
  if (files.length === 0) throw new SetupError(`${folder} holds no .jsonl file.`);
  return files.map((name) => join(folder, name));
}

export async function rowsOf<Row>(files: string[], schema: z.ZodType<Row>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const file of files) {
    const text = await readFile(file, 'utf8').catch((error: unknown) => {
      throw new SetupError(`Cannot read ${file}: ${messageOf(error)}`);
    });
    for (const [index, line] of text.split('\n').entries()) {
      try {
        if (line.trim() !== '') rows.push(schema.parse(JSON.parse(line)));
      } catch (error) {
        const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
        throw new SetupError(`${file}, line ${index + 1}: ${cause}`);
      }
    }
  }
  return rows;
}

/** Reads every `.jsonl` file under `dates/` and `intents/`. */
export async function loadCorpus(folder: string): Promise<Corpus> {
  const dateFiles = await filesIn(join(folder, 'dates'));
  const isRepeats = (file: string): boolean => file.endsWith(REPEATS_FILE);
  return {
    dates: await rowsOf(
      dateFiles.filter((file) => !isRepeats(file)),
      dateRow,
    ),
    repeats: await rowsOf(dateFiles.filter(isRepeats), dateRow),
    intents: await rowsOf(await filesIn(join(folder, 'intents')), intentRow),
  };
}
