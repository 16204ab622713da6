import { z } from 'zod';
import { MAX_MESSAGE_LENGTH, type RequestBody } from '../../../core/types/request.ts';
import { escapeSlackText } from '../../../lib/text/slack-wire.ts';
import { defineOperation } from './operation.ts';
import { taskSchema, USUAL_WAIT_SECONDS, waitQuery } from './shapes.ts';
import { isUnfinished, showTask } from './show-task.ts';
import { submit } from './submit.ts';
import { watchTask } from './task-rows.ts';

const COMMAND = /^\/(todo|errand)(?:\s+|$)/i;

/** JSON Schema counts characters, as Errand's limit does, where a string's `length` counts an emoji twice. */
export const wordsSchema = z
  .string()
  .regex(/\S/, 'It holds no words')
  .refine(
    (text) => text.length <= MAX_MESSAGE_LENGTH || [...text].length <= MAX_MESSAGE_LENGTH,
    `It is over the limit of ${MAX_MESSAGE_LENGTH} characters`,
  )
  .meta({ maxLength: MAX_MESSAGE_LENGTH });

export const ask = defineOperation({
  name: 'ask',
  method: 'post',
  path: '/ask',
  scope: 'ask',
  summary: 'Make a request, as in a direct message',
  query: waitQuery(USUAL_WAIT_SECONDS),
  body: z.strictObject({ text: wordsSchema.describe('Plain text. It may start with /todo or /errand') }),
  startsTask: true,
  answer: taskSchema,
  isUnfinished,
  async run(call, { query, body }) {
    const id = await submit(call, requestOf(body.text));
    return showTask(call, await watchTask(call, id, query.wait));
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
