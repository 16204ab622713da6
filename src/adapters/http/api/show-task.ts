import { drawCard } from '../../../core/tasks/card.ts';
import { effectsOf } from '../../../core/tasks/store/changes.ts';
import { wordsOf } from '../../../core/types/request.ts';
import { hasEnded, type Step } from '../../../core/types/task.ts';
import type { Effect } from '../../../core/types/tool.ts';
import type { View } from '../../../core/types/view.ts';
import { mapStrings } from '../../../lib/text/map-strings.ts';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import type { Call } from './operation.ts';
import type { ApiTask, ApiTaskSummary } from './shapes.ts';
import { showApproval, visibleAsk } from './show-approval.ts';
import { showCause, showView } from './show-view.ts';
import { filesOf, messagesOf } from './task-posts.ts';
import type { TaskRow } from './task-rows.ts';

type Listed = Pick<TaskRow, 'id' | 'status' | 'request' | 'createdAt' | 'touchedAt'> &
  Pick<ApiTaskSummary, 'title' | 'workflow'>;

export function summariseTask({ id, status, title, workflow, request, createdAt, touchedAt }: Listed): ApiTaskSummary {
  const command = request.body.kind === 'command' ? `/${request.body.command} ` : '';
  return {
    id,
    status,
    title,
    workflow,
    via: request.origin.via,
    request: hideSecrets(command + decodeSlackText(wordsOf(request))).trimEnd(),
    createdAt: createdAt.toISOString(),
    updatedAt: touchedAt.toISOString(),
  };
}

export async function showTask(call: Call, task: TaskRow): Promise<ApiTask> {
  const { id, status, checkpoint, decision, askId } = task;
  const [effects, messages, files, ask] = await Promise.all([
    effectsOf(call.db, id),
    messagesOf(call, id),
    filesOf(call, id),
    askId ? visibleAsk(call, askId) : null,
  ]);
  const view = finalView(task, effects);
  const waitingFor = status === 'waiting' ? checkpoint?.waitingFor : null;
  return {
    ...summariseTask({ ...task, title: checkpoint?.title ?? null, workflow: decision?.workflow ?? null }),
    view: view && (await showView(call, view)),
    output: mapStrings(checkpoint?.result?.output ?? null, (text) => hideSecrets(text)),
    cause: await showCause(call, checkpoint?.cause),
    steps: (checkpoint?.steps ?? []).map(showStep),
    effects: effects.map(({ id, tool, label, status }) => ({ id, tool, label: hideSecrets(label), status })),
    approval: ask?.status === 'pending' ? await showApproval(call, ask) : null,
    resumesAt: waitingFor && 'until' in waitingFor ? waitingFor.until : null,
    messages: await Promise.all(messages.map((message) => showView(call, message))),
    files,
  };
}

export function isUnfinished({ status }: ApiTask): boolean {
  return !hasEnded(status);
}

/** The card that Slack would show, less the steps, which the answer has as data. */
function finalView({ id, status, checkpoint }: TaskRow, effects: Effect[]): View | null {
  if (!checkpoint || !hasEnded(status)) return null;
  return drawCard({
    taskId: id,
    status,
    effects,
    checkpoint: { ...checkpoint, steps: [], ahead: [], failureNotice: undefined },
  });
}

function showStep({ state, label, status, ms, calls = [] }: Step): ApiTask['steps'][number] {
  return {
    state,
    label,
    status,
    ms,
    calls: calls.map(({ tool, shortArgs: args, status, ms, progress }) => ({ tool, args, status, ms, progress })),
  };
}
