import { z } from 'zod';
import type { Risk } from '../../../src/core/types/tool.ts';

export const VISIBILITIES = ['private', 'organisation', 'public'] as const;
export type Visibility = (typeof VISIBILITIES)[number];

/** `group/book`, or a book's number. */
export const YUQUE_BOOK = /^(?:\d+|\w[\w.-]*\/\w[\w.-]*)$/;
const MAX_BODY_CHARACTERS = 1_000_000;

const slug = z
  .string()
  .max(190)
  // Yuque would take a slug of digits alone for a document's id.
  .regex(/^(?!\d+$)[a-z\d][a-z\d._-]+$/, 'must be lower-case letters, digits, dots and hyphens, such as review-din');
const title = z.string().trim().min(1).max(200).describe("The document's title");
const body = z.string().min(1).max(MAX_BODY_CHARACTERS).describe('The whole document, in Markdown');

const documentSchema = z.object({
  id: z.int(),
  slug: z.string(),
  title: z.string(),
  url: z.string().describe('Where people read it'),
  visibility: z.enum(VISIBILITIES),
});
const created = z.boolean().describe('False when the document was there already');

/** The contract of the `yuque` server, shared with the workflows that call it. */
export const YUQUE_TOOLS = {
  search: {
    description: 'Search the documents of the configured Yuque book, 20 hits a page.',
    risk: 'read' as Risk,
    input: z.object({
      query: z.string().trim().min(1).max(200).describe('The words to look for'),
      page: z.int().min(1).max(100).default(1).describe('Which page of hits, from 1'),
    }),
    output: z.object({
      hits: z.array(z.object({ id: z.int(), title: z.string(), summary: z.string(), url: z.string() })),
      total: z.int().describe('How many documents match'),
      page: z.int(),
      pages: z.int(),
    }),
  },
  read: {
    description: 'Read a document of the configured Yuque book, in pages of 8,000 characters.',
    risk: 'read' as Risk,
    input: z.object({
      document: z.union([z.string().trim().min(1), z.int().positive()]).describe("The document's id, slug or URL"),
      page: z.int().min(1).default(1).describe('Which page of the text, from 1'),
    }),
    output: z.object({
      id: z.int(),
      slug: z.string(),
      title: z.string(),
      url: z.string(),
      text: z.string(),
      page: z.int(),
      pages: z.int(),
    }),
  },
  create_draft: {
    description: 'Create a private Yuque document that is not in the table of contents. It replaces nothing.',
    risk: 'write' as Risk,
    input: z.object({
      title,
      body,
      slug: slug.optional().describe('The last part of its URL; made from the title and body by default'),
    }),
    output: documentSchema.extend({ created }),
  },
  publish: {
    description: 'Publish a Yuque document and list it in the table of contents. One with the same slug is replaced.',
    risk: 'write' as Risk,
    input: z.object({
      title,
      body,
      slug: slug.optional().describe('The last part of its URL; made from the title and body by default'),
      visibility: z.enum(VISIBILITIES).optional().describe('Who may read it; as configured by default'),
    }),
    output: documentSchema.extend({ created }),
  },
  withdraw: {
    description: 'Make a Yuque document private and take it out of the table of contents. Its text is kept.',
    risk: 'destructive' as Risk,
    input: z.object({ slug: slug.describe('The slug that `publish` returned') }),
    output: documentSchema.extend({ unlisted: z.boolean().describe('False when the site would not remove its entry') }),
  },
};

export type YuqueToolName = keyof typeof YUQUE_TOOLS;
export type YuqueInput<Name extends YuqueToolName> = z.input<(typeof YUQUE_TOOLS)[Name]['input']>;
export type YuqueArguments<Name extends YuqueToolName> = z.output<(typeof YUQUE_TOOLS)[Name]['input']>;
export type YuqueOutput<Name extends YuqueToolName> = z.output<(typeof YUQUE_TOOLS)[Name]['output']>;
