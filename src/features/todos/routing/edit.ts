import { threadKey } from '../../../core/outbox/store.ts';
import { ignore, type Plan, run } from '../../../core/routing/plan.ts';
import { type Body, type Planning, pauseIfLong, readingContext } from '../../../core/routing/planning.ts';
import type { Person } from '../../../core/types/person.ts';
import { todosOf } from '../../../core/types/subject.ts';
import { hasEnded, type Task } from '../../../core/types/task.ts';
import { readRest, skimMessage } from '../language/index.ts';
import type { Reading } from '../language/reading.ts';
import { audienceOf, mentionsIn, reply } from './match.ts';
import { planMessage } from './rule.ts';

/** An edited message corrects the to-dos that it made. If it made none, it is read afresh. */
export async function planEdit(
  deps: Planning,
  edit: Task,
  { text, previousText, originalKey }: Body<'edit'>,
  person: Person,
): Promise<Plan> {
  const { request } = edit;
  const tasks = await deps.db
    .selectFrom('tasks')
    .select(['request', 'decision', 'status', 'checkpoint'])
    .where('workspace', '=', request.workspace)
    .where('person', '=', request.person)
    .where('thread', '=', threadKey(request.origin.channel ?? '', request.origin.threadTs ?? request.origin.ts ?? ''))
    .orderBy('seq')
    .execute();
  // The message's own task, and those of its earlier edits.
  const earlier = tasks.filter((task) => task.request.key.startsWith(originalKey) && task.request.key !== request.key);
  // Slack also sends an edited mention as a message, and that may have been the first that Errand saw of it.
  const latest = earlier.at(-1)?.request.body;
  if (latest?.kind === 'text' && latest.addressed && latest.text === text) return ignore('edit_already_read');
  const acted = earlier.findLast((task) => task.decision?.workflow === 'todo.add' && task.status === 'done');
  const subject = todosOf(acted?.checkpoint?.result?.about);
  if (acted && subject) {
    // "Tomorrow" counts from when it was first written.
    const context = readingContext(deps, acted.request, person);
    const before = await readRest(skimMessage(previousText, context));
    await pauseIfLong(text);
    const after = await readRest(skimMessage(text, context));
    const drafts = ({ meaning }: Reading): unknown => (meaning.intent === 'todo.add' ? meaning.drafts : []);
    const mentions = mentionsIn(text);
    const notify = subject.list && mentions.join() !== mentionsIn(previousText).join() ? mentions : undefined;
    const input = { ...subject, before: drafts(before), after: drafts(after), notify };
    return { ...run('todo.correct', input, audienceOf(subject.list, request.origin)), language: after.language };
  }
  if (earlier.some(({ status }) => !hasEnded(status) || status === 'failed'))
    return reply({ kind: 'edit_while_waiting' });
  const tookEffect = earlier.some((task) => task.decision?.risk !== 'read' && task.status === 'done');
  if (tookEffect) return ignore('edit_of_finished_request');
  return planMessage(deps, edit, { kind: 'text', text, addressed: true, files: [] }, person);
}
