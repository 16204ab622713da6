import { type Db, type Rule, recentTopics, reply, summariseTasks } from '../../index.ts';
import { conversationOf } from '../todos/routing/rule.ts';

const MAX_CHOICES = 5;

/** Outside a thread, a bare "cancel" is about a request that has not ended, before it is about any to-do. */
export function cancelWaitingRule(db: Db): Rule {
  return async (utterance) => {
    const { request, origin, thread, wireText, taskId, workflows } = utterance;
    const said = thread || origin.timer ? null : utterance.readFollowUp(wireText);
    if (!said || !['cancel', 'stop'].includes(said.verb) || said.kind || said.number !== undefined) return null;
    const { options, ask } = (await conversationOf(db, utterance)).topic;
    // Straight after a question, it is the answer.
    if (options || ask?.kind === 'question') return null;

    const { workspace, person } = request;
    const statuses = ['waiting', 'running'] as const;
    const open = await summariseTasks(db, { workspace, person, statuses, decided: true, byHand: true, limit: 50 });
    const own = open.filter((task) => task.id !== taskId && task.origin.via !== 'task');
    const tasks = own.slice(0, MAX_CHOICES).map(({ id, title }) => ({ id, name: title ?? '' }));
    const [first, second] = own;
    if (!first) return null;

    const [latest] = await recentTopics(db, request, workflows, 1);
    const isLatest =
      !latest || (latest.createdAt <= first.createdAt && (latest.id === first.id || first.status === 'running'));
    const isHere = origin.direct ? first.origin.direct : first.origin.channel === origin.channel;
    if (second || !isLatest || !isHere) return reply({ kind: 'which_task', tasks });
    const { intent } = await utterance.cancel(first.id);
    return reply(intent === 'cancel:ok' ? { kind: 'cancelled', name: first.title ?? '' } : { kind: 'left_alone' });
  };
}
