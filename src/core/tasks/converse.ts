/** How a task that converses begins and ends in its thread. */
import type { Ending } from '../types/task.ts';
import type { Workflow } from '../types/workflow.ts';
import { answerView, askedIn, hasWorkToShow, inThread, removal, removeStream, takeStream } from './conversation.ts';
import { isWatched } from './route.ts';
import type { Runtime } from './runtime.ts';
import type { TaskRun } from './task-run.ts';

/** Shows a sign of life, each time that a worker takes the task up. The steps do not wait for Slack's answer. */
export async function beginConversation({ agentStatus }: Runtime, run: TaskRun, workflow: Workflow): Promise<void> {
  const { checkpoint, request } = run.task;
  if (!workflow.converses || !isWatched(request)) return;
  checkpoint.conversation ??= {};
  // Only a message gives its task a thread by which the status can find it.
  const thread = request.origin.via === 'message' ? askedIn(checkpoint) : null;
  const tries = thread !== null && (checkpoint.conversation.hasStatus || agentStatus.isOffered(thread.channel));
  checkpoint.conversation.hasStatus = tries;
  run.agentStatus = tries ? 'pending' : 'missing';
  const { conversation } = checkpoint;
  if (tries) conversation.openStatusCalls = (conversation.openStatusCalls ?? 0) + 1;
  run.showProgress();
  // The status is worked out from the rows of the thread's tasks.
  await run.commit({ status: 'running' });
  if (!tries) return;
  void agentStatus.refresh(thread, run.task.person).then((outcome) => {
    if (outcome !== 'failed') conversation.openStatusCalls = (conversation.openStatusCalls ?? 1) - 1;
    run.agentStatus = outcome === 'shown' ? 'shown' : 'missing';
    if (outcome !== 'shown' && !checkpoint.shown) run.commitProgress();
  });
}

/** Leaves the answer last in the thread, and the card only if it has work to show or holds the thread. */
export function endConversation(run: TaskRun, status: Ending): void {
  const { task } = run;
  const { checkpoint } = task;
  const { conversation = {}, result, notes, shown } = checkpoint;
  const isRoot = askedIn(checkpoint) === null;
  const keepsCard = hasWorkToShow(checkpoint) || (isRoot && Boolean(conversation.hasReplies));
  if (!keepsCard && isRoot && result) {
    conversation.answerOnCard = true;
    run.showCard(status);
    return;
  }
  if (keepsCard) run.showCard(status);
  else if (shown) run.send(removal(task, task.id));
  if (!result || conversation.stream?.overtaken) run.send(...removeStream(task));
  if (!result) return;
  const { screen, about, shared } = result;
  const id = takeStream(checkpoint) ?? `${task.id}.answer`;
  run.send({ ...inThread(task, id, answerView(result, notes)), screen, about, shared });
}
