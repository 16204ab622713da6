import { sql } from 'kysely';
import { z } from 'zod';
import { type Draft, destinationSchema, MAX_DRAFT_LENGTH } from '../../../../servers/drafts/contract/draft.ts';
import type { Saved } from '../../../../servers/drafts/contract/tools.ts';
import { asksOf } from '../../../core/tasks/store/asks.ts';
import { effectsOf } from '../../../core/tasks/store/changes.ts';
import { APPROVE } from '../../../core/types/ask.ts';
import type { RequestBody } from '../../../core/types/request.ts';
import { checkText, mayPublish } from '../../../features/drafts/check/index.ts';
import type { Candidate } from '../../../features/drafts/publish.ts';
import { throwAsHttp } from '../authenticate.ts';
import { HttpError } from '../errors.ts';
import { type Call, defineOperation, type Operation } from './operation.ts';
import { numericCursor, pageOf, pageQuery, pageSchema } from './paging.ts';
import { USUAL_WAIT_SECONDS, wholeNumber } from './shapes.ts';
import {
  type DraftTask,
  draftParams,
  draftSummarySchema,
  draftTaskSchema,
  MAX_NUMBER,
  problemLines,
  readDraft,
  requireCurrent,
  requireRights,
  showDraft,
  showDraftTask,
  shownDraftSchema,
  versionNumber,
} from './show-draft.ts';
import { earlierTask, submit } from './submit.ts';
import { messagesOf } from './task-posts.ts';
import { type TaskRow, watchTask } from './task-rows.ts';

/** A change that has been made may leave its task waiting, with the new version up for review. */
function isUnderWay({ task }: DraftTask): boolean {
  return task.status !== 'done' && task.approval === null;
}

const list = defineOperation({
  name: 'listDrafts',
  route: 'GET /drafts',
  scope: 'read',
  summary: 'List the drafts that you began, newest first',
  query: pageQuery(numericCursor),
  answer: pageSchema(draftSummarySchema),
  async run(call, { query: { limit, cursor } }) {
    const { db, who } = call;
    await requireRights(call, 'drafts', 'drafts.list');
    const own = db
      .selectFrom('drafts')
      .select(['number', 'title', 'kind', 'status', 'latest'])
      .where((where) => where.and({ workspace: who.workspace, author: who.person }));
    const rows = await (cursor ? own.where(sql<boolean>`number < ${cursor}::text::bigint`) : own)
      .orderBy('number', 'desc')
      .limit(limit + 1)
      .execute();
    return pageOf(rows, limit, ({ number }) => String(number));
  },
});

const read = defineOperation({
  name: 'readDraft',
  route: 'GET /drafts/:number',
  scope: 'read',
  summary: 'Read a draft of yours, or of a channel that you are in',
  params: draftParams,
  query: z.strictObject({ version: wholeNumber(1, MAX_NUMBER).optional().describe('The current one by default') }),
  answer: shownDraftSchema,
  run: async (call, { params, query }) => showDraft(call, await readDraft(call, params.number, query.version)),
});

const edit = defineOperation({
  name: 'editDraft',
  route: 'PATCH /drafts/:number',
  scope: 'ask',
  summary: 'Save a changed text as the next version, merged with what was saved since',
  params: draftParams,
  body: z.strictObject({
    baseVersion: versionNumber.describe('The version that you changed'),
    markdown: z.string().regex(/\S/, 'A draft cannot be empty').max(MAX_DRAFT_LENGTH).describe('The whole text'),
  }),
  startsTask: true,
  answer: draftTaskSchema.extend({
    outcome: z.enum(['saved', 'merged', 'unchanged']).nullable().describe('Null if the task has not got that far'),
  }),
  isUnfinished: isUnderWay,
  errors: { 409: 'Some changes clash with a later version', 422: 'The task was refused, or failed' },
  async run(call, { params: { number }, body: { baseVersion: base, markdown } }) {
    await readDraft(call, number, base);
    const id = await submit(call, { kind: 'run', workflow: 'drafts.edit', input: { draft: number, base, markdown } });
    const task = await watchTask(call, id, USUAL_WAIT_SECONDS);
    const effect = (await effectsOf(call.db, id)).find(({ tool }) => tool === 'drafts.edit');
    const saved = (effect?.status === 'done' ? effect.result?.output : null) as Saved | null;
    if (saved?.conflict) {
      const message = `Some changes clash with a later version and were left out. Make them again on version ${saved.version}, which has the rest.`;
      throw new HttpError(409, 'edit_conflict', message, { latest: saved.version, leftOut: saved.conflict.texts });
    }
    return { ...(await showDraftTask(call, number, task)), outcome: saved?.outcome ?? null };
  },
});

export const confirmFigures = defineOperation({
  name: 'confirmFigures',
  route: 'POST /drafts/:number/confirm',
  scope: 'publish',
  summary: 'Vouch for the figures, or the links, that the publish check names',
  params: draftParams,
  body: z.strictObject({
    version: versionNumber.describe('The version whose problems you read'),
    links: z.boolean().optional().describe('Keep the links that it names, in place of the figures'),
    confirmed: z
      .int()
      .min(0)
      .optional()
      .describe('How many were confirmed when you read it. If that has changed, none is added'),
  }),
  startsTask: true,
  answer: draftTaskSchema,
  isUnfinished: isUnderWay,
  errors: { 409: 'That is not the current version', 422: 'The task was refused, or failed' },
  async run(call, { params: { number }, body }) {
    const request: RequestBody = { kind: 'run', workflow: 'drafts.confirm', input: { draft: number, ...body } };
    const draft = await readDraft(call, number);
    if (!(await earlierTask(call, request))) requireCurrent(draft, body.version);
    return showDraftTask(call, number, await watchTask(call, await submit(call, request), USUAL_WAIT_SECONDS));
  },
});

/** Opens the draft for review, as in Slack, and presses Publish if the version shown is the one named. */
export const publishDraft = defineOperation({
  name: 'publishDraft',
  route: 'POST /drafts/:number/publish',
  scope: 'publish',
  summary: 'Approve one exact version and publish it',
  params: draftParams,
  body: z.strictObject({
    version: versionNumber.describe('The version that you read. It must be the current one'),
    destination: destinationSchema.optional().describe("By default, the draft's own"),
  }),
  startsTask: true,
  answer: draftTaskSchema,
  isUnfinished: ({ task }) => task.status !== 'done',
  errors: { 409: 'That is not the current version', 422: 'The publish check refused it, or the task failed' },
  async run(call, { params: { number }, body }) {
    const request: RequestBody = { kind: 'run', workflow: 'drafts.open', input: { draft: number, ...body } };
    const draft = await readDraft(call, number);
    if (!(await earlierTask(call, request))) await refuseEarly(call, draft, body);

    let task = await watchTask(call, await submit(call, request), USUAL_WAIT_SECONDS);
    const askId = reviewOf(task)?.version === body.version ? task.askId : null;
    // A repeat of the request must not press Publish a second time.
    if (askId && !(await asksOf(call.db, task.id)).some(({ answer }) => answer)) {
      await call.tasks.act(call.who, { kind: 'answer', askId, choice: APPROVE }).catch(throwAsHttp);
      task = await watchTask(call, task.id, USUAL_WAIT_SECONDS);
    }

    const answer = await showDraftTask(call, number, task);
    const isOut = answer.draft.publications.some((it) => it.version === body.version && it.status === 'published');
    const cameToNothing = reviewOf(task) || (task.status === 'done' && !task.checkpoint?.result?.output);
    if (!cameToNothing || (isOut && answer.draft.latest !== body.version)) return answer;
    requireCurrent(await readDraft(call, number), body.version);
    const why = (await messagesOf(call, task.id)).at(-1) ?? task.checkpoint?.result?.view;
    throw new HttpError(422, 'refused', why?.summary ?? 'It was not published.', { taskId: task.id });
  },
});

/** Spares whoever is reviewing the draft a publication that cannot succeed. The publish check still has the last word. */
async function refuseEarly(
  call: Pick<Call, 'access' | 'config' | 'who'>,
  draft: Draft,
  asked: Pick<Candidate, 'version'> & Partial<Candidate>,
): Promise<void> {
  const config = call.config();
  if (!mayPublish(await call.access.identify(call.who), draft, config))
    throw new HttpError(403, 'not_allowed', 'You may not publish this draft.');
  requireCurrent(draft, asked.version);
  // In Slack the preview would name the folder instead, but here nobody sees a preview.
  if (asked.destination?.kind === 'yuque' && !config.publish.yuque) {
    throw new HttpError(422, 'refused', 'Yuque is not configured. Set publish.yuque, or name another destination.');
  }
  const problems = problemLines(await checkText(draft));
  if (problems.length > 0) {
    throw new HttpError(422, 'check_failed', ['The publish check refused it.', ...problems].join('\n'), { problems });
  }
}

/** What the task shows, if it waits for Publish. */
function reviewOf({ askId, checkpoint }: TaskRow): Candidate | null {
  return askId && checkpoint?.state === 'review' ? (checkpoint.data as Candidate) : null;
}

export const draftOperations: Operation[] = [list, read, edit, confirmFigures, publishDraft];
