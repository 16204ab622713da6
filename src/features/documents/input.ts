import { z } from 'zod';
import { destinationSchema } from '../../../servers/drafts/contract/draft.ts';

const upload = z.object({ id: z.string(), name: z.string(), size: z.number(), url: z.string().nullable() });

/** What each of these workflows takes: a request's words and uploads, or what a form or Regenerate has settled. */
export const documentInput = z.object({
  text: z.string().optional(),
  files: z.array(upload).optional(),
  paths: z.array(z.string()).optional(),
  pages: z.array(z.string()).optional(),
  destination: destinationSchema.nullish(),
  /** Set by Regenerate, which keeps the language of the first draft. */
  language: z.enum(['en', 'zh']).optional(),
});

export const rangeInput = z.object({
  repository: z.string().optional(),
  base: z.string().optional(),
  head: z.string().optional(),
  branch: z.boolean().optional(),
  last: z.int().positive().optional(),
  period: z.string().optional(),
});
