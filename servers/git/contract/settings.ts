import { z } from 'zod';
import { pathFrom, positive, section, text } from '../../../src/lib/settings-fields.ts';

const ON_GITHUB = 'must be an owner and a name, such as team/ranker';
const REPOSITORIES = 'must give each repository a name and a folder, such as {ranker: ./ranker}';

function gitSchema(folder: string) {
  const repository = section({
    path: pathFrom(folder),
    github: z
      .string({ error: ON_GITHUB })
      .regex(/^\w[\w-]*\/(?!\.+$)[\w.-]+$/, ON_GITHUB)
      .optional(),
  });
  return section({
    repositories: z
      .record(
        z.string(),
        z.preprocess((entry) => (typeof entry === 'string' ? { path: entry } : entry), repository),
        { error: REPOSITORIES },
      )
      .refine((entries) => Object.keys(entries).length > 0, REPOSITORIES),
    github: section({
      token: text,
      url: z
        .url({ protocol: /^https?$/, error: 'must be an address, such as https://api.github.com' })
        .transform((url) => url.replace(/\/+$/, ''))
        .default('https://api.github.com'),
    }).optional(),
    timeoutSeconds: positive(20).default(20),
  });
}

export type GitSettings = z.output<ReturnType<typeof gitSchema>>;

/** `folder` holds the config file, and relative paths start there. */
export function gitSettings(folder: string) {
  return { git: gitSchema(folder).optional() };
}
