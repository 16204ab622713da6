import { z } from 'zod';
import { isApproval } from '../../../core/access/token-scopes.ts';
import { channelId } from '../../../core/config/access.ts';
import { asksOf } from '../../../core/tasks/store/asks.ts';
import { summariesWhere } from '../../../core/tasks/store/find.ts';
import type { RequestBody } from '../../../core/types/request.ts';
import { isService } from '../../../core/types/service-account.ts';
import { hasEnded } from '../../../core/types/task.ts';
import { workflowsUpTo } from '../../../core/types/workflow.ts';
import { GATE_WORKFLOW, gateSchema } from '../../../features/team/gate.ts';
import { escapeSlackText } from '../../../lib/text/slack-wire.ts';
import { requireScopes } from '../authenticate.ts';
import { HttpError } from '../errors.ts';
import { scopesToAnswer } from './caller.ts';
import { requireTaken } from './errors.ts';
import { defineOperation, type Operation } from './operation.ts';
import { numericCursor, pageOf, pageQuery, pageSchema } from './paging.ts';
import {
  idParams,
  taskSchema,
  taskStatusSchema,
  taskSummarySchema,
  USUAL_WAIT_SECONDS,
  waitQuery,
  wordsSchema,
} from './shapes.ts';
import { isUnfinished, showTask, summariseTask } from './show-task.ts';
import { submit } from './submit.ts';
import { fileOf } from './task-posts.ts';
import { ownTask, watchTask } from './task-rows.ts';

const COMMAND = /^\/(todo|errand)(?:\s+|$)/i;

const ask = defineOperation({
  name: 'ask',
  route: 'POST /ask',
  scope: 'ask',
  summary: 'Make a request, as in a direct message',
  query: waitQuery(),
  body: z.strictObject({ text: wordsSchema.describe('Plain text. It may start with /todo or /errand') }),
  startsTask: true,
  answer: taskSchema,
  isUnfinished,
  async run(call, { query, body }) {
    const id = await submit(call, requestOf(body.text));
    return showTask(call, await watchTask(call, id, query.wait));
  },
});

const gate = defineOperation({
  name: 'gate',
  route: 'POST /gates',
  scope: 'ask',
  summary:
    'Ask a channel to approve something. The task ends as done once it is approved, and else as cancelled or expired',
  query: waitQuery(),
  body: gateSchema.extend({ channel: channelId.describe('Its id') }),
  startsTask: true,
  answer: taskSchema,
  isUnfinished,
  async run(call, { query, body: { channel, ...input } }) {
    // A request's channel is taken as proof that the person is in it.
    if (!isService(call.who.person) && !(await call.chat.isMember(call.who.person, channel))) {
      throw new HttpError(
        403,
        'not_a_member',
        `You are not in ${channel}, or Errand cannot see it. Check its id, and invite Errand there.`,
      );
    }
    const id = await submit(call, { kind: 'run', workflow: GATE_WORKFLOW, input }, channel);
    return showTask(call, await watchTask(call, id, query.wait, ({ status }) => hasEnded(status)));
  },
});

/** The rules read Slack's format, so the text is escaped as Slack does with what a person types. */
function requestOf(plain: string): RequestBody {
  const text = escapeSlackText(plain.trim().replaceAll('\r\n', '\n'));
  const [opening, name] = COMMAND.exec(text) ?? [];
  if (!opening) return { kind: 'text', text, addressed: true, files: [] };
  return {
    kind: 'command',
    command: name?.toLowerCase() === 'todo' ? 'todo' : 'errand',
    text: text.slice(opening.length),
  };
}

const list = defineOperation({
  name: 'listTasks',
  route: 'GET /tasks',
  scope: 'read',
  summary: 'List your tasks, newest first',
  query: pageQuery(numericCursor).extend({ status: taskStatusSchema.optional() }),
  answer: pageSchema(taskSummarySchema),
  async run(call, { query: { limit, cursor, status } }) {
    const except = workflowsUpTo(call.workflows, 'background');
    const rows = await summariesWhere(call.db, {
      ...call.who,
      except,
      statuses: status && [status],
      cursor,
      limit: limit + 1,
    })
      .select('request')
      .execute();
    const { items, next } = pageOf(rows, limit, (row) => row.cursor);
    return { items: items.map(summariseTask), next };
  },
});

const read = defineOperation({
  name: 'readTask',
  route: 'GET /tasks/:id',
  scope: 'read',
  summary: 'Read a task',
  params: idParams,
  query: waitQuery(0),
  answer: taskSchema,
  run: async (call, { params, query }) => showTask(call, await watchTask(call, params.id, query.wait)),
});

const cancel = defineOperation({
  name: 'cancelTask',
  route: 'POST /tasks/:id/cancel',
  scope: 'ask',
  summary: 'Cancel a task. The writes that it has made stay',
  params: idParams,
  answer: taskSchema,
  errors: { 409: 'It has ended, or has still not begun' },
  async run(call, { params: { id } }) {
    // Only a task that a worker has taken up can be cancelled.
    const { checkpoint } = await watchTask(call, id, USUAL_WAIT_SECONDS, (task) => task.checkpoint !== null);
    if (!checkpoint) throw new HttpError(409, 'not_begun', 'The task has not begun yet. Try again in a moment.');
    const outcome = await call.tasks.act(call.who, { kind: 'cancel', taskId: id });
    requireTaken(outcome, { code: 'already_ended', message: 'The task has already ended.' });
    return showTask(call, await ownTask(call, id));
  },
});

const retry = defineOperation({
  name: 'retryTask',
  route: 'POST /tasks/:id/retry',
  scope: 'ask',
  summary: 'Go on from the step that failed. If the task had an approval, this takes the scopes that deciding it took',
  params: idParams,
  query: waitQuery(),
  answer: taskSchema,
  isUnfinished,
  errors: { 409: 'It has not failed' },
  async run(call, { params, query }) {
    const { id } = await ownTask(call, params.id);
    // An approval still holds at Retry, so Retry makes the approved call again.
    const approvals = (await asksOf(call.db, id)).filter(isApproval);
    for (const one of approvals) if (one.answer) requireScopes(call.scopes, ...(await scopesToAnswer(call, one)));
    const outcome = await call.tasks.act(call.who, { kind: 'retry', taskId: id });
    requireTaken(outcome, { code: 'not_failed', message: 'Only a task that has failed can be tried again.' });
    return showTask(call, await watchTask(call, id, query.wait));
  },
});

const download = defineOperation({
  name: 'readTaskFile',
  route: 'GET /tasks/:id/files/:file',
  scope: 'read',
  summary: 'Download a file that a task gave',
  params: idParams.extend({ file: z.string().regex(/^[\w-]{1,64}$/) }),
  answer: 'file',
  async run(call, { params }) {
    const { name, bytes } = await fileOf(call, params.id, params.file);
    const encoded = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
    // Never sent as its own type, because a browser would run stored HTML or SVG.
    const headers = {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename*=UTF-8''${encoded}`,
    };
    // Response would copy a buffer, but it passes a stream on.
    return new Response(ReadableStream.from([bytes]), { headers });
  },
});

export const taskOperations: Operation[] = [ask, gate, list, read, cancel, retry, download];
