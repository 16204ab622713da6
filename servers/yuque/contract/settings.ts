import { z } from 'zod';
import { positive, section, text } from '../../../src/lib/settings-fields.ts';
import { VISIBILITIES, YUQUE_BOOK } from './tools.ts';

const BOOK = "must be the two names in the book's address, such as team/notes, or its number";

export const yuqueSettings = section({
  url: z
    .url({ protocol: /^https?$/, error: 'must be an address, such as https://www.yuque.com' })
    .transform((url) => url.replace(/(?:\/api\/v2)?\/*$/, ''))
    .default('https://www.yuque.com'),
  book: z.union([z.string(), z.int().transform(String)], { error: BOOK }).pipe(z.string().regex(YUQUE_BOOK, BOOK)),
  token: text,
  visibility: z
    .preprocess(
      (value) => (value === 'organization' ? 'organisation' : value),
      z.enum(VISIBILITIES, { error: `must be one of ${VISIBILITIES.join(', ')}` }),
    )
    .default('private'),
  /** The title or uuid of the entry that new documents are listed under; the top level by default. */
  tocParent: z.union([text, z.number().transform(String)], { error: 'must be text' }).optional(),
  timeoutSeconds: positive(20).default(20),
});

export type YuqueSettings = z.output<typeof yuqueSettings>;
