import { z } from 'zod';
import type { Risk } from '../../../src/core/types/tool.ts';
import {
  confirmationSchema,
  DRAFT_STATUSES,
  destinationSchema,
  draftSchema,
  evidenceSchema,
  MAX_DRAFT_LENGTH,
  publicationSchema,
  recipeSchema,
  VERSION_CAUSES,
} from './draft.ts';

const count = z.int().positive().max(2_000_000_000);
const draft = count.describe("The draft's number");
const version = count.describe('One of its versions');
const markdown = z.string().describe('The whole text');
const language = z.enum(['en', 'zh']).describe('Of the notices that go with it');

const savedSchema = z.object({
  version: z.int().describe('The current version, after the call'),
  outcome: z.enum(['saved', 'merged', 'unchanged']),
  conflict: z
    .object({ id: z.string(), with: z.string(), texts: z.array(z.string()) })
    .nullable()
    .describe("Changes that clash with another person's. They are kept; give the id to `resolve` to apply them"),
});
export type Saved = z.infer<typeof savedSchema>;

function tool<Input extends z.ZodRawShape, Output extends z.ZodObject>(
  risk: Risk,
  description: string,
  input: Input,
  output: Output,
) {
  return { risk, description, input: z.object(input), output };
}

const title = z.string().min(1).describe('Used if the text does not start with one');
const evidence = evidenceSchema.describe('What its claims are checked against');
const requiredSections = z.array(z.string()).describe('Headings that must be there');
const destination = destinationSchema.describe('Where it goes');
const approver = z.string().min(1).describe('Who pressed the button');
const publication = z.string().describe("The publication's id");
const nothing = z.object({});

/** The contracts of the `drafts` and `publish` servers, shared with the workflows that call them. */
export const DRAFT_TOOLS = {
  'drafts.list': tool(
    'read',
    'List the drafts that the caller began, latest first.',
    {
      offset: z.int().min(0).default(0).describe('How many to pass over'),
      limit: z.int().min(1).max(100).default(20).describe('How many to return'),
    },
    z.object({
      drafts: z.array(
        z.object({
          number: z.int(),
          title: z.string(),
          latest: z.int(),
          status: z.enum(DRAFT_STATUSES),
          updatedAt: z.string(),
        }),
      ),
      more: z.boolean(),
    }),
  ),
  'drafts.read': tool('read', 'Read a draft.', { draft, version: version.optional() }, draftSchema),
  'drafts.reviewer': tool(
    'read',
    'Find the task that reviews a draft, giving it a moment to finish the step that it is in.',
    { draft },
    z.object({ task: z.string().nullable() }),
  ),
  'drafts.history': tool(
    'read',
    "List a draft's versions, oldest first.",
    { draft },
    z.object({
      versions: z.array(
        z.object({ version: z.int(), author: z.string(), cause: z.enum(VERSION_CAUSES), createdAt: z.string() }),
      ),
    }),
  ),
  'drafts.create': tool(
    'write',
    'Save the first version of a draft, which the calling task then reviews.',
    {
      kind: z
        .string()
        .regex(/^[a-z][a-z\d.-]{0,59}$/)
        .describe('Such as weekly-report'),
      title,
      markdown,
      evidence,
      requiredSections,
      destination: destinationSchema.nullable().describe('Null follows the config'),
      regenerate: recipeSchema.nullable().describe('The workflow that writes it afresh'),
      shared: z.boolean().describe("Members of the caller's channel may edit it"),
    },
    z.object({ draft }),
  ),
  'drafts.edit': tool(
    'write',
    'Save a changed text, merging it with whatever was saved since its base.',
    {
      draft,
      base: version,
      markdown,
      instruction: z.string().optional().describe('What a model was asked, if a model made the change'),
    },
    savedSchema,
  ),
  'drafts.regenerate': tool(
    'write',
    'Save a text written afresh, with its evidence.',
    { draft, markdown, title, evidence, requiredSections },
    savedSchema,
  ),
  'drafts.roll_back': tool('write', 'Save an earlier version as the next one.', { draft, version }, savedSchema),
  'drafts.resolve': tool(
    'write',
    "Apply the caller's own side of a conflict.",
    { draft, conflict: z.string().describe("The conflict's id") },
    savedSchema,
  ),
  'drafts.confirm': tool(
    'write',
    'Record that the caller vouches for figures that could not be traced, or links that were not read, in the current version.',
    { draft, version, figures: z.array(confirmationSchema).min(1).describe('Each with its line') },
    nothing,
  ),
  'drafts.review': tool(
    'write',
    'Make the calling task the one that reviews the draft.',
    { draft, destination: destinationSchema.nullish().describe('A new destination') },
    nothing,
  ),
  'drafts.approve': tool('write', 'Record who approved the current version.', { draft, version, approver }, nothing),
  'drafts.archive': tool('write', 'Close the review of a published version.', { draft, version }, nothing),

  'publish.publish': tool(
    'write',
    'Publish the current version of a draft to the folder or a Slack channel, once.',
    { draft, version, destination, language },
    publicationSchema,
  ),
  'publish.withdraw': tool(
    'destructive',
    'Take a publication out of the folder or its Slack channel.',
    { draft, publication, language },
    publicationSchema.extend({
      leftOver: z.array(z.string()).optional().describe('What the channel still shows of earlier versions.'),
    }),
  ),
};

export type DraftToolName = keyof typeof DRAFT_TOOLS;
export type DraftInput<Name extends DraftToolName> = z.input<(typeof DRAFT_TOOLS)[Name]['input']>;
export type DraftArguments<Name extends DraftToolName> = z.output<(typeof DRAFT_TOOLS)[Name]['input']>;
export type DraftOutput<Name extends DraftToolName> = z.output<(typeof DRAFT_TOOLS)[Name]['output']>;

/** Why a server refused a call. Nothing was changed. */
export const DRAFT_PROBLEMS = {
  no_such_draft: 'There is no draft of that number that you may open. /errand drafts lists yours.',
  no_such_version: 'The draft has no such version.',
  no_such_conflict: 'Only the person whose change was kept aside can apply it.',
  empty_draft: 'A draft cannot be empty, so nothing was saved.',
  draft_too_long: `A draft holds at most ${MAX_DRAFT_LENGTH.toLocaleString('en-US')} characters, so nothing was saved.`,
  not_current: 'The draft has changed since that version was shown, so nothing was done with it.',
  not_approved: 'Nobody has approved that version.',
  not_published: 'That draft is not published, so there is nothing to withdraw.',
  not_here: 'Yuque is reached through its own server.',
  not_in_channel: 'You can publish only to a channel that you are in.',
  cannot_post: 'I am not in that channel. Invite me to it, then press Publish again.',
};
export type DraftProblem = keyof typeof DRAFT_PROBLEMS;
