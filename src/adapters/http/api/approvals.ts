import { z } from 'zod';
import { asksVisibleTo, type StoredAsk } from '../../../core/tasks/store/asks.ts';
import type { TaskAction } from '../../../core/tasks/task-service.ts';
import { REJECT } from '../../../core/types/ask.ts';
import { readAnswer } from '../../../features/follow-ups/typed-answer.ts';
import { escapeSlackText } from '../../../lib/text/slack-wire.ts';
import { requireScopes, throwAsHttp } from '../authenticate.ts';
import { HttpError } from '../errors.ts';
import { scopesToAnswer } from './caller.ts';
import { requireTaken } from './errors.ts';
import { fillForm } from './form-values.ts';
import { type Call, defineOperation, type Operation } from './operation.ts';
import { pageOf, pageQuery, pageSchema } from './paging.ts';
import { approvalSchema, askStatusSchema, idParams, orNull, taskSchema, waitQuery, wordsSchema } from './shapes.ts';
import { acceptsWords, showApproval, visibleAsk } from './show-approval.ts';
import { showTask } from './show-task.ts';
import { watchTask } from './task-rows.ts';

const decisionSchema = z
  .strictObject({
    choice: z.string().optional().describe('The `value` of one of its choices, such as approve or reject'),
    values: z
      .record(z.string(), z.union([z.string(), z.array(z.string()), z.null()]))
      .optional()
      .describe('By field name, for a choice that has fields'),
    text: wordsSchema.optional().describe('In place of a choice, where `acceptsText` is true'),
  })
  .refine(({ choice, text }) => (choice === undefined) !== (text === undefined), 'Give either "choice" or "text"');
export type Decision = z.infer<typeof decisionSchema>;

type Given = Omit<Extract<TaskAction, { kind: 'answer' }>, 'kind' | 'askId'>;

const list = defineOperation({
  name: 'listApprovals',
  route: 'GET /approvals',
  scope: 'read',
  summary: 'List the approvals and questions that are yours to decide, or that your tasks wait on, newest first',
  query: pageQuery(z.uuid()).extend({ status: askStatusSchema.default('pending') }),
  answer: pageSchema(approvalSchema),
  async run(call, { query: { limit, cursor, status } }) {
    const matching = asksVisibleTo(call.db, call.who).where('asks.status', '=', status);
    const rows = await (cursor ? matching.where('asks.id', '<', cursor) : matching)
      .orderBy('asks.id', 'desc')
      .limit(limit + 1)
      .execute();
    const { items, next } = pageOf(rows, limit, ({ id }) => id);
    return { items: await Promise.all(items.map((ask) => showApproval(call, ask))), next };
  },
});

const read = defineOperation({
  name: 'readApproval',
  route: 'GET /approvals/:id',
  scope: 'read',
  summary: 'Read an approval or a question',
  params: idParams,
  answer: approvalSchema,
  run: async (call, { params }) => showApproval(call, await visibleAsk(call, params.id)),
});

const decide = defineOperation({
  name: 'decide',
  route: 'POST /approvals/:id',
  scope: 'read',
  summary: 'Decide an approval (with the scope approve, or publish for a publication), or answer a question (with ask)',
  params: idParams,
  query: waitQuery(),
  body: decisionSchema,
  answer: z.object({ approval: approvalSchema, task: orNull(taskSchema).describe("Null if it is another's") }),
  errors: { 409: 'It was decided, has expired or was taken back' },
  async run(call, { params, query, body }) {
    const ask = await visibleAsk(call, params.id);
    const isOwn = ask.requester === call.who.person;
    // Saying no to one's own task is no more than cancelling it.
    const callsOff = isOwn && body.choice === REJECT && call.scopes.includes('ask');
    if (!callsOff) requireScopes(call.scopes, ...(await scopesToAnswer(call, ask)));
    const given = body.text === undefined ? chosen(ask, body) : await typed(call, ask, body.text);
    const outcome = await call.tasks.act(call.who, { kind: 'answer', askId: ask.id, ...given }).catch(throwAsHttp);
    requireTaken(outcome, { code: 'not_pending', message: 'It has been decided already, or was taken back.' });
    const task = isOwn ? await showTask(call, await watchTask(call, ask.taskId, query.wait)) : null;
    return { approval: await showApproval(call, await visibleAsk(call, ask.id)), task };
  },
});

function chosen(ask: StoredAsk, { choice, values }: Decision): Given {
  const found = ask.question.choices.find(({ value }) => value === choice);
  if (!found) throw unfit(ask, 'It has no such choice.');
  if (!found.form && values) throw unfit(ask, 'That choice has no fields, so it takes no values.');
  return { choice: found.value, values: found.form && fillForm(found.form, values ?? {}) };
}

/** Words are read as a reply in the question's thread would be, and so never decide an approval. */
async function typed({ tasks, clock, who }: Call, ask: StoredAsk, words: string): Promise<Given> {
  const { zone, locale } = await tasks.people.load(who);
  const context = { now: clock.now(), zone, locale: locale ?? undefined };
  const answer = readAnswer(ask, { text: escapeSlackText(words), addressed: true }, context);
  if (!answer) throw unfit(ask, acceptsWords(ask) ? 'Those words do not answer it.' : 'It needs a choice, not words.');
  return { choice: answer.choice, text: answer.text ?? undefined };
}

function unfit({ question }: StoredAsk, problem: string): HttpError {
  const choices = question.choices.map(({ value }) => value);
  return new HttpError(400, 'bad_answer', `${problem} Its choices are: ${choices.join(', ')}.`, { choices });
}

export const approvalOperations: Operation[] = [list, read, decide];
