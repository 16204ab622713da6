import { sql } from 'kysely';
import { z } from 'zod';
import { MAX_DRAFT_LENGTH } from '../../../../servers/drafts/contract/draft.ts';
import type { Saved } from '../../../../servers/drafts/contract/tools.ts';
import { effectsOf } from '../../../core/tasks/task-store.ts';
import type { RequestBody } from '../../../core/types/request.ts';
import { HttpError } from '../errors.ts';
import { defineOperation, type Operation } from './operation.ts';
import { numericCursor, pageOf, pageQuery, pageSchema } from './paging.ts';
import { publish } from './publish.ts';
import { USUAL_WAIT_SECONDS, wholeNumber } from './shapes.ts';
import {
  type DraftTask,
  draftParams,
  draftSummarySchema,
  draftTaskSchema,
  MAX_NUMBER,
  readDraft,
  requireCurrent,
  requireRights,
  showDraft,
  showDraftTask,
  shownDraftSchema,
  versionNumber,
} from './show-draft.ts';
import { earlierTask, submit } from './submit.ts';
import { watchTask } from './task-rows.ts';

/** A change that has been made may leave its task waiting, with the new version up for review. */
function isUnderWay({ task }: DraftTask): boolean {
  return task.status !== 'done' && task.approval === null;
}

const list = defineOperation({
  name: 'listDrafts',
  method: 'get',
  path: '/drafts',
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
  method: 'get',
  path: '/drafts/{number}',
  scope: 'read',
  summary: 'Read a draft of yours, or of a channel that you are in',
  params: draftParams,
  query: z.strictObject({ version: wholeNumber(1, MAX_NUMBER).optional().describe('The current one by default') }),
  answer: shownDraftSchema,
  run: async (call, { params, query }) => showDraft(call, await readDraft(call, params.number, query.version)),
});

const edit = defineOperation({
  name: 'editDraft',
  method: 'patch',
  path: '/drafts/{number}',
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

const confirm = defineOperation({
  name: 'confirmFigures',
  method: 'post',
  path: '/drafts/{number}/confirm',
  scope: 'publish',
  summary: 'Vouch for the figures, or the links, that the publish check names',
  params: draftParams,
  body: z.strictObject({
    version: versionNumber.describe('The version whose problems you read'),
    links: z.boolean().optional().describe('Keep the links that it names, in place of the figures'),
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

export const draftOperations: Operation[] = [list, read, edit, confirm, publish];
