import { z } from 'zod';
import type { Risk } from '../../../src/core/types/tool.ts';

const FILE_STATUSES = ['added', 'modified', 'deleted', 'renamed'] as const;
/** A diff lists this many files, and counts the rest. */
export const LISTED_FILES = 300;
export const HITS_PER_PAGE = 50;

const line = z
  .string()
  .min(1)
  .max(500)
  .regex(/^[^\0\n]*$/, 'must be one line');
const repository = z.string().optional().describe('Its name, from `repositories`; needless where there is only one');
const ref = line.max(250);
const branch = ref.regex(/^[^\s~^?*[\\-][^\s~^?*[\\]*$/, 'must be the name of a branch');
const paths = z.array(line).max(50).default([]).describe("Only these files and folders, from the repository's top");
const moment = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);
const page = z.int().min(1).default(1);

const commitSchema = z.object({
  hash: z.string(),
  parents: z.array(z.string()),
  author: z.string(),
  date: z.string().describe('When it was committed, in ISO 8601'),
  subject: z.string(),
  body: z.string().describe('The rest of its message, up to 2,000 characters'),
});

const fileSchema = z.object({
  path: z.string(),
  previousPath: z.string().nullable().describe('Of a renamed file'),
  status: z.enum(FILE_STATUSES),
  additions: z.int().describe('Lines added'),
  deletions: z.int().describe('Lines removed'),
  binary: z.boolean(),
});

/** The contract of the `git` server, shared with the workflows that call it. It reads commits, never the working tree. */
export const GIT_TOOLS = {
  repositories: {
    description: 'List the configured git repositories, with their latest branches.',
    risk: 'read' as Risk,
    input: z.object({}),
    output: z.object({
      repositories: z.array(
        z.object({
          name: z.string(),
          branch: z.string().nullable().describe('The branch that is checked out'),
          branches: z.array(z.string()).describe('Up to 50, the latest commit first'),
          github: z.string().nullable().describe('`owner/name`, where pull requests go'),
          problem: z.string().nullable().describe('Why it cannot be read, if it cannot'),
        }),
      ),
    }),
  },
  log: {
    description: "List a repository's commits, the latest first.",
    risk: 'read' as Risk,
    input: z.object({
      repository,
      head: ref.default('HEAD').describe('The branch, tag or commit to go back from'),
      base: ref.optional().describe('Leave out the commits that this branch, tag or commit has'),
      paths,
      since: moment.optional().describe("The first day or time, in the caller's zone unless it has an offset"),
      until: moment.optional().describe('The last day or time'),
      author: line.optional().describe("Part of the author's name or address"),
      message: line.optional().describe('Text in the commit message'),
      offset: z.int().min(0).max(1_000_000).default(0).describe('How many to pass over'),
      limit: z.int().min(1).max(200).default(20).describe('How many to return'),
    }),
    output: z.object({
      repository: z.string(),
      commits: z.array(commitSchema),
      more: z.boolean().describe('Older commits match too'),
    }),
  },
  diff: {
    description: 'Show what changed between two commits, or in one: figures for each file, and the patch in pages.',
    risk: 'read' as Risk,
    input: z.object({
      repository,
      head: ref.default('HEAD').describe('The branch, tag or commit with the changes'),
      base: ref.optional().describe("What to compare it with; the head's first parent by default"),
      fromMergeBase: z
        .boolean()
        .default(false)
        .describe('Compare with where the head branched off the base, as a pull request does'),
      paths,
      page: page.describe('Which 8,000 characters of the patch, from 1'),
    }),
    output: z.object({
      repository: z.string(),
      base: z.string().nullable().describe('The commit compared with; null before the first'),
      head: z.string(),
      files: z.array(fileSchema).describe(`The first ${LISTED_FILES}`),
      totals: z.object({ files: z.int(), additions: z.int(), deletions: z.int() }),
      patch: z.string(),
      page: z.int(),
      pages: z.int(),
      truncated: z.boolean().describe('The patch is cut off at 2 MB. Narrow it with `paths`'),
    }),
  },
  search: {
    description: `Search the text files of a commit, ${HITS_PER_PAGE} matching lines a page.`,
    risk: 'read' as Risk,
    input: z.object({
      repository,
      query: line.describe('The text to find'),
      regex: z.boolean().default(false).describe('Take the query as a POSIX extended regular expression'),
      matchCase: z.boolean().default(false).describe('Tell capitals from small letters'),
      head: ref.default('HEAD').describe('The branch, tag or commit to search'),
      paths,
      page: page.describe('Which page of hits, from 1'),
    }),
    output: z.object({
      repository: z.string(),
      head: z.string(),
      hits: z.array(z.object({ path: z.string(), line: z.int(), text: z.string() })),
      total: z.int().describe('How many lines match, as far as was counted'),
      page: z.int(),
      pages: z.int(),
      truncated: z.boolean().describe('Counting stopped at 2 MB of matching lines'),
    }),
  },
  read: {
    description: 'Read a text file as it is in a commit, in pages.',
    risk: 'read' as Risk,
    input: z.object({
      repository,
      path: line.describe("The file, from the repository's top"),
      head: ref.default('HEAD').describe('The branch, tag or commit to read it from'),
      page: page.describe('Which 8,000 characters, from 1'),
    }),
    output: z.object({
      repository: z.string(),
      head: z.string(),
      path: z.string(),
      text: z.string().describe('Keys and passwords show as [hidden]'),
      firstLine: z.int().describe('The number of the line that this page begins in'),
      page: z.int(),
      pages: z.int(),
    }),
  },
  create_pull_request: {
    description:
      'Open a GitHub pull request for a branch that is already pushed. One that is open already is returned.',
    risk: 'write' as Risk,
    input: z.object({
      repository,
      head: branch.describe("The branch with the changes; `owner:branch` for a fork's"),
      base: branch.describe('The branch to merge into'),
      title: z.string().trim().min(1).max(256).describe("The pull request's title"),
      body: z.string().max(65_536).default('').describe('Its description, in Markdown'),
      draft: z.boolean().default(false).describe('Open it as a draft'),
    }),
    output: z.object({
      number: z.int(),
      url: z.string(),
      title: z.string(),
      created: z.boolean().describe('False when it was open already, and is left as it was'),
    }),
  },
};

export type GitToolName = keyof typeof GIT_TOOLS;
export type GitInput<Name extends GitToolName> = z.input<(typeof GIT_TOOLS)[Name]['input']>;
export type GitArguments<Name extends GitToolName> = z.output<(typeof GIT_TOOLS)[Name]['input']>;
export type GitOutput<Name extends GitToolName> = z.output<(typeof GIT_TOOLS)[Name]['output']>;
export type Commit = z.infer<typeof commitSchema>;
export type ChangedFile = z.infer<typeof fileSchema>;
