import { z } from 'zod';
import { PAGE_CHARACTERS } from '../../../src/lib/documents/pieces.ts';

export const HITS_PER_PAGE = 50;
export const ENTRIES_PER_PAGE = 200;
export const SKIPS_SHOWN = 20;

const path = z.string().min(1).max(4096);
const file = path.describe('The path of the file: absolute, or relative to a root.');
const page = z.int().min(1).default(1).describe('The page to return, from 1.');
const nextPage = z.int().nullable().describe('Null on the last page.');
const skips = {
  skipped: z.array(z.object({ path, reason: z.string() })).describe(`The first ${SKIPS_SHOWN} that could not be read.`),
  skippedCount: z.int(),
};
const reading = { risk: 'read', idempotent: true } as const;
const writing = {
  idempotent: true,
  input: z.strictObject({ path: file, content: z.string().describe('The whole text of the file, saved as UTF-8.') }),
  output: z.object({ path, bytes: z.int(), outcome: z.enum(['created', 'replaced', 'unchanged']) }),
};

export const SEARCH = {
  ...reading,
  description: `Finds files by name, by content (text, PDF and DOCX) or both, ignoring case. ${HITS_PER_PAGE} hits a page.`,
  input: z.strictObject({
    name: z.string().max(200).optional().describe('Part of a name, or a glob such as *.md.'),
    content: z.string().trim().max(500).optional().describe('A phrase to find, taken literally.'),
    path: path.optional().describe('The folder or file to search. Every root by default.'),
    page,
  }),
  output: z.object({
    hits: z.array(z.object({ path, line: z.int().nullable(), text: z.string().nullable() })),
    nextPage,
    warning: z.string().nullable().describe('Set when the search stopped early.'),
    ...skips,
  }),
};

export const READ = {
  ...reading,
  description: `Reads a text, Markdown, PDF or DOCX file as text, in pages of ${PAGE_CHARACTERS} characters.`,
  input: z.strictObject({ path: file, page }),
  output: z.object({
    path,
    format: z.enum(['text', 'pdf', 'docx']),
    text: z.string(),
    page: z.int(),
    pages: z.int(),
    warning: z.string().nullable(),
  }),
};

export const LIST = {
  ...reading,
  description: `Lists a folder, ${ENTRIES_PER_PAGE} entries a page.`,
  input: z.strictObject({ path: path.optional().describe('The folder. Without it, the roots are listed.'), page }),
  output: z.object({
    entries: z.array(z.object({ path, kind: z.enum(['file', 'folder']), bytes: z.int(), modified: z.string() })),
    nextPage,
    ...skips,
  }),
};

export const WRITE = {
  ...writing,
  risk: 'write' as const,
  description: 'Creates a text file and the folders above it. It never changes a file that exists.',
};

export const OVERWRITE = {
  ...writing,
  risk: 'destructive' as const,
  description: 'Replaces the whole content of a text file, or creates it. The old content is lost.',
};
