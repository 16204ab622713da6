import { createHash } from 'node:crypto';
import { z } from 'zod';

/*
 * An export is lines of JSON: the header, then for each table a heading and its rows, then for each file a heading and its
 * bytes, then the checksum of all the lines before it. A row is an array of its values as PostgreSQL writes them in
 * text, which loses no digit and no kind of null. Version 1 has no files.
 */

export const FORMAT = 'errand-export';
export const FORMAT_VERSION = 2;

export const headerSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal([1, FORMAT_VERSION]),
  /** The release that wrote it. */
  errand: z.string(),
  createdAt: z.iso.datetime(),
  /** It holds the sandbox's data. */
  sandbox: z.boolean(),
  migrations: z.array(z.string()).min(1),
  /** The last value that each has given out. */
  sequences: z.record(z.string(), z.string().regex(/^-?\d+$/)),
  rows: z.int().nonnegative(),
});
export type Header = z.infer<typeof headerSchema>;

export const headingSchema = z.object({ table: z.string(), columns: z.array(z.string()) });
export type Heading = z.infer<typeof headingSchema>;

/** What of the data folder is exported. The rest is the database, the sandbox, and secrets that can be made anew. */
export const HOME_FOLDERS = ['published', 'evals'];
/** Stands for `publish.folder` in a file's name. */
export const ELSEWHERE = 'publish.folder';

/** `file` says where it is restored. `place` is the path that it had, by which a publication knows it. */
export const fileHeadingSchema = z.object({ file: z.string(), place: z.string() });
export type FileHeading = z.infer<typeof fileHeadingSchema>;

export const bytesSchema = z.object({ bytes: z.string() });

/** Whether a file of this name stays inside one of the folders that an import writes to. */
export function isSafeName(file: string): boolean {
  const [folder = '', ...rest] = file.split(/[/\\]/);
  if (rest.length === 0 || rest.some((part) => part === '..') || /\0|\/\.?$/.test(file)) return false;
  return folder === ELSEWHERE ? rest.length === 1 && file.endsWith('.md') : HOME_FOLDERS.includes(folder);
}

export const trailerSchema = z.object({ sha256: z.string() });

/** How many rows are done, of how many. */
export type OnProgress = (done: number, total: number) => void;

/** Of lines, and not of the bytes between them, so that a file which was given Windows line ends still reads. */
export class Checksum {
  readonly #hash = createHash('sha256');

  add(line: string): string {
    const ended = `${line}\n`;
    this.#hash.update(ended);
    return ended;
  }

  digest(): string {
    return this.#hash.digest('hex');
  }
}
