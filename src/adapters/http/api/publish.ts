import { z } from 'zod';
import { type Draft, destinationSchema } from '../../../../servers/drafts/contract/draft.ts';
import { asksOf } from '../../../core/tasks/task-store.ts';
import { APPROVE } from '../../../core/types/ask.ts';
import type { RequestBody } from '../../../core/types/request.ts';
import { checkText, mayPublish } from '../../../features/drafts/check/index.ts';
import type { Candidate } from '../../../features/drafts/path.ts';
import { HttpError } from '../errors.ts';
import { type Call, defineOperation } from './operation.ts';
import { USUAL_WAIT_SECONDS } from './shapes.ts';
import {
  draftParams,
  draftTaskSchema,
  problemLines,
  readDraft,
  requireCurrent,
  showDraftTask,
  versionNumber,
} from './show-draft.ts';
import { earlierTask, submit } from './submit.ts';
import { messagesOf } from './task-posts.ts';
import { type TaskRow, watchTask } from './task-rows.ts';

/** Opens the draft for review, as in Slack, and presses Publish if the version shown is the one named. */
export const publish = defineOperation({
  name: 'publishDraft',
  method: 'post',
  path: '/drafts/{number}/publish',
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
      await call.desk.act(call.who, { kind: 'answer', askId, choice: APPROVE });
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
