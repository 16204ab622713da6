import { setTimeout as sleep } from 'node:timers/promises';
import { newId } from '../../lib/ids.ts';
import { APPROVE, type Ask, type Choice, REJECT } from '../types/ask.ts';
import type { Elicitation, Elicited } from '../types/tool.ts';
import { textView } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { askMessages } from './ask-messages.ts';
import type { Runtime } from './runtime.ts';
import { saveAsk } from './store/asks.ts';
import type { TaskRun } from './task-run.ts';
import { voidLiveAsks } from './waits.ts';

const POLL_MS = 300;

/** A server's question in the middle of a call. The call cannot be put down, so the worker stays and watches the row. */
export async function askLive(
  runtime: Runtime,
  run: TaskRun,
  { tool, message, fields }: Elicitation & { tool: string },
  signal: AbortSignal,
): Promise<Elicited> {
  const { task } = run;
  const t = messages(task.checkpoint.language);
  const form = { title: tool, submit: t.button.send, close: t.button.cancel, fields };
  const accept: Choice =
    fields.length > 0
      ? { value: APPROVE, label: t.button.answer, style: 'primary', form }
      : { value: APPROVE, label: t.button.accept, style: 'primary' };
  const id = newId();
  const ask: Ask = {
    id,
    taskId: task.id,
    step: task.checkpoint.steps.length - 1,
    key: `live:${id}`,
    kind: 'live',
    call: null,
    question: {
      view: textView(t.ask.fromTool(tool, message)),
      // Redacted, it would not say what the person agrees to.
      private: run.redacted(message) !== message,
      choices: [accept, { value: REJECT, label: t.button.decline }],
    },
    deciders: [task.person],
    status: 'pending',
    answer: null,
  };
  run.showCard('running');
  run.send(...askMessages(task, ask));
  run.trace({ kind: 'ask', name: ask.kind, outcome: 'pending', detail: { ask: id } });
  await run.commit({
    status: 'running',
    also: async (trx) => void (await saveAsk(trx, ask, runtime.clock.now(), runtime.askExpiryMs)),
  });

  const look = runtime.db.selectFrom('asks').select(['status', 'answer']).where('id', '=', id);
  while (!signal.aborted) {
    const { status, answer } = await look.executeTakeFirstOrThrow();
    if (answer)
      return answer.choice === REJECT ? { action: 'decline' } : { action: 'accept', values: answer.values ?? {} };
    if (status !== 'pending') break;
    await sleep(POLL_MS);
  }
  await voidLiveAsks(runtime, task.id, [id]);
  return { action: 'cancel' };
}
