import { z } from 'zod';

export const MAX_DRAFT_LENGTH = 200_000;

const sourceSchema = z.object({
  title: z.string().min(1).describe('A run, file, page or commit, as a reader would name it'),
  url: z.string().nullish().describe('Its address, if it has one'),
});
export type Source = z.infer<typeof sourceSchema>;

export const metricSchema = z.object({
  name: z.string().min(1).describe('Such as AUC'),
  value: z.number().describe('At full precision'),
  run: z.string().nullish().describe('What it was measured on'),
  baseline: z
    .string()
    .nullish()
    .describe('The run that `run` is compared with. Of two runs that do not say, the second'),
  aliases: z.array(z.string().min(1)).optional().describe('Other names that the text may use for it'),
  basis: z.enum(['final', 'best', 'last']).optional().describe("Which of the run's values it is"),
  at: z.object({ axis: z.string(), step: z.number() }).optional().describe('When it was logged, such as epoch 9'),
  dataset: z.string().optional().describe('The data that it was measured on'),
});
export type Metric = z.infer<typeof metricSchema>;

/** What a version's claims are checked against. Code fills it in, never a model. */
export const evidenceSchema = z.object({
  sources: z.array(sourceSchema).describe('What the task read. [1] cites the first'),
  metrics: z
    .array(metricSchema)
    .describe("The snapshot. Of one run's values of a metric, the first is the one compared"),
  quoted: z.array(z.string()).describe('Texts that code read or wrote, whose numbers and links may be repeated'),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const destinationSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('folder').describe('The configured folder') }),
  z.object({
    kind: z.literal('channel').describe('A Slack channel'),
    channel: z
      .string()
      .regex(/^[CG]\w+$/)
      .describe('Its id'),
  }),
  z.object({ kind: z.literal('yuque').describe('The configured book') }),
]);
export type Destination = z.infer<typeof destinationSchema>;

export const recipeSchema = z.object({
  workflow: z.string().describe('Its name'),
  input: z.unknown().describe('What it starts with'),
});
export type Recipe = z.infer<typeof recipeSchema>;

/** What a document workflow hands to the state `saveDraft`. */
export interface NewDraft {
  /** Such as `weekly-report`. */
  kind: string;
  title: string;
  /** It gets the title as its first heading unless it has one. */
  markdown: string;
  sources: Source[];
  /** Values that are not finite are left out. */
  metrics: Metric[];
  quoted?: string[];
  /** Headings that must be there, with text under them. */
  requiredSections: string[];
  /** The configured one by default. */
  destination?: Destination | null;
  /** Regenerate runs this workflow's states until they reach `saveDraft`, and saves that as the next version. */
  regenerate?: Recipe | null;
}

/** `model` is a change that a person asked a model for. */
export const VERSION_CAUSES = ['generated', 'edited', 'model', 'regenerated', 'rolled_back'] as const;

export const versionSchema = z.object({
  version: z.int(),
  title: z.string(),
  markdown: z.string(),
  author: z.string(),
  cause: z.enum(VERSION_CAUSES),
  evidence: evidenceSchema,
});
export type DraftVersion = z.infer<typeof versionSchema>;

export const publicationSchema = z.object({
  id: z.string(),
  version: z.int(),
  destination: destinationSchema,
  status: z.enum(['publishing', 'published', 'replaced', 'withdrawn']),
  url: z.string().nullable(),
  place: z.string().describe("The file's path, the message's outbox id, or the Yuque slug"),
  publisher: z.string(),
  approvedBy: z.array(z.string()),
});
export type Publication = z.infer<typeof publicationSchema>;

/** A figure or a link that a person vouches for, on one line of one version. */
export const confirmationSchema = z.object({
  figure: z.string().describe('As written'),
  line: z.string().describe('The text of its line'),
});
export type Confirmation = z.infer<typeof confirmationSchema>;

/** `archived` follows `published` when the review ends. Any new version makes it a `draft` again. */
export const DRAFT_STATUSES = ['draft', 'published', 'archived', 'withdrawn'] as const;
export type DraftStatus = (typeof DRAFT_STATUSES)[number];

export const draftSchema = z.object({
  number: z.int(),
  slug: z.string().describe('Names it in a folder and on Yuque, whatever its title becomes'),
  kind: z.string(),
  author: z.string(),
  channel: z.string().nullable().describe('Whose members may edit it; null if it is private'),
  status: z.enum(DRAFT_STATUSES),
  latest: z.int().describe('The current version'),
  requiredSections: z.array(z.string()),
  destination: destinationSchema.nullable(),
  regenerate: recipeSchema.nullable(),
  reviewTask: z.string().nullable().describe('The task that is showing it for review, if one is'),
  shown: versionSchema.describe('The version asked for'),
  approvals: z.array(z.object({ version: z.int(), task: z.string(), approver: z.string() })).describe('Oldest first'),
  confirmations: z.array(confirmationSchema.extend({ person: z.string() })).describe('Of the version shown'),
  publications: z.array(publicationSchema).describe('Oldest first'),
});
export type Draft = z.infer<typeof draftSchema>;

export function livePublications({ publications }: Draft): Publication[] {
  return publications.filter(({ status }) => status === 'published');
}
