import { z } from 'zod';
import { MAX_MESSAGE_LENGTH } from '../../../core/types/request.ts';
import { TASK_STATUSES } from '../../../core/types/task.ts';
import { TOKEN_SCOPES } from '../../../features/tokens/scopes.ts';

/** Under the minute after which most proxies give up. */
const MAX_WAIT_SECONDS = 55;
export const USUAL_WAIT_SECONDS = 25;

const time = z.iso.datetime();
const person = z.string().describe('A Slack member id');

/** With `nullable()`, the OpenAPI document would copy a named schema instead of referring to it. */
export function orNull<Schema extends z.ZodType>(schema: Schema) {
  return z.union([schema, z.null()]);
}

export const errorSchema = z
  .object({
    error: z.string().describe('A stable code'),
    message: z.string(),
    details: z.record(z.string(), z.unknown()).optional(),
  })
  .meta({ id: 'Error' });

const partSchema = z.union([
  z.object({ kind: z.enum(['heading', 'text', 'note', 'markdown', 'code']), text: z.string() }),
  z.object({ kind: z.literal('table'), rows: z.array(z.array(z.string())).describe('The first is the header') }),
  z.object({ kind: z.literal('item'), title: z.string(), detail: z.string() }),
  z.object({ kind: z.literal('divider') }),
]);

const viewSchema = z
  .object({ summary: z.string(), text: z.string().describe('The parts as plain text'), parts: z.array(partSchema) })
  .meta({ id: 'View' });
export type ApiView = z.infer<typeof viewSchema>;

const fieldSchema = z.object({
  name: z.string(),
  label: z.string(),
  kind: z.enum(['text', 'date', 'time', 'select', 'checkboxes']),
  hint: z.string().optional(),
  optional: z.boolean().optional(),
  value: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('Taken if the answer leaves the field out'),
  multiline: z.boolean().optional(),
  maxLength: z.int().optional(),
  options: z.array(z.object({ value: z.string(), label: z.string() })).optional(),
});
export type ApiField = z.infer<typeof fieldSchema>;

export const askStatusSchema = z.enum(['pending', 'answered', 'expired', 'void']);

export const approvalSchema = z
  .object({
    id: z.uuid(),
    taskId: z.uuid(),
    kind: z.enum(['approval', 'question', 'unknown_outcome', 'stale', 'live', 'sign_in']),
    status: askStatusSchema,
    requester: person,
    deciders: z.array(person),
    canDecide: z
      .boolean()
      .describe('It is pending, the caller is a decider who has yet to approve, and the token has the scopes'),
    missingScopes: z.array(z.enum(TOKEN_SCOPES)).describe('What the token lacks, where its owner could decide it'),
    view: viewSchema,
    choices: z.array(z.object({ value: z.string(), label: z.string(), fields: z.array(fieldSchema).optional() })),
    acceptsText: z.boolean().describe('Words can answer it, in place of a choice'),
    answer: z.object({ choice: z.string(), text: z.string().nullable(), by: person }).nullable(),
    createdAt: time,
    expiresAt: time,
  })
  .meta({ id: 'Approval', description: 'An approval or a question' });
export type ApiApproval = z.infer<typeof approvalSchema>;

export const taskStatusSchema = z.enum(TASK_STATUSES);

export const taskSummarySchema = z
  .object({
    id: z.uuid(),
    status: taskStatusSchema,
    title: z.string().nullable(),
    workflow: z.string().nullable(),
    via: z.string().describe('How the request came, such as api or message'),
    request: z.string().describe('Its words, if it had any'),
    createdAt: time,
    updatedAt: time,
  })
  .meta({ id: 'TaskSummary' });
export type ApiTaskSummary = z.infer<typeof taskSummarySchema>;

const callSchema = z.object({
  tool: z.string(),
  args: z.string().describe('In short'),
  status: z.enum(['running', 'done', 'failed', 'unknown']),
  ms: z.number(),
  progress: z.string().optional().describe('The latest output while it runs'),
});

const stepSchema = z.object({
  state: z.string(),
  label: z.string(),
  status: z.enum(['running', 'waiting', 'done', 'failed', 'stopped']),
  ms: z.number(),
  calls: z.array(callSchema),
});

const effectSchema = z.object({
  id: z.uuid(),
  tool: z.string(),
  label: z.string(),
  status: z
    .enum(['started', 'done', 'failed', 'assumed', 'skipped'])
    .describe('`started`: nobody knows yet whether it happened'),
});

const fileSchema = z
  .object({ id: z.string(), name: z.string(), bytes: z.int(), url: z.string().describe('A path on this server') })
  .meta({ id: 'File' });
export type ApiFile = z.infer<typeof fileSchema>;

export const taskSchema = taskSummarySchema
  .extend({
    view: orNull(viewSchema).describe('The answer, or why there is none. Null until the task has ended'),
    output: z.unknown().nonoptional().describe("The workflow's result as data, or null"),
    cause: z.string().nullable().describe('Why it failed or was declined'),
    steps: z.array(stepSchema),
    effects: z.array(effectSchema).describe('Its writes, oldest first'),
    approval: orNull(approvalSchema).describe('What it waits for, if that is a person'),
    resumesAt: time.nullable().describe('What it waits for, if that is a time'),
    messages: z.array(viewSchema).describe('What it said along the way'),
    files: z.array(fileSchema),
  })
  .meta({ id: 'Task' });
export type ApiTask = z.infer<typeof taskSchema>;

/** A path or a query holds only text, and `Number` alone would take "", "0x10" and "1e3". */
export function wholeNumber(least: number, most: number): z.ZodType<number> {
  const digits = (given: unknown): unknown =>
    typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given;
  return z.preprocess(digits, z.int().min(least).max(most));
}

export function waitQuery(seconds = USUAL_WAIT_SECONDS) {
  const wait = wholeNumber(0, MAX_WAIT_SECONDS)
    .default(seconds)
    .describe('Seconds to wait for the task to end, or to need a person');
  return z.strictObject({ wait });
}

/** JSON Schema counts characters, as Errand's limit does, where a string's `length` counts an emoji twice. */
export const wordsSchema = z
  .string()
  .regex(/\S/, 'It holds no words')
  .refine(
    (text) => text.length <= MAX_MESSAGE_LENGTH || [...text].length <= MAX_MESSAGE_LENGTH,
    `It is over the limit of ${MAX_MESSAGE_LENGTH} characters`,
  )
  .meta({ maxLength: MAX_MESSAGE_LENGTH });

export const idParams = z.strictObject({ id: z.uuid() });
