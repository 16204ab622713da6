import { Refusal } from '../../../core/errors.ts';
import { threadKey } from '../../../core/outbox/store.ts';
import { ignore, type Plan, run } from '../../../core/routing/plan.ts';
import { type Body, type Planning, pauseIfLong, readingContext } from '../../../core/routing/planning.ts';
import { planByRule } from '../../../core/routing/rules.ts';
import { NO_TOPIC, topicOfDirect, topicOfThread } from '../../../core/routing/topic.ts';
import { answerAsk } from '../../../core/tasks/actions.ts';
import { REJECT } from '../../../core/types/ask.ts';
import type { Person } from '../../../core/types/person.ts';
import type { Task } from '../../../core/types/task.ts';
import { isApproval, lacksScope } from '../../../core/types/token-scope.ts';
import { messages } from '../../../core/wording/index.ts';
import { planOrRoute } from '../../assistant/routing/rule.ts';
import { planFollowUp } from '../../follow-ups/rule.ts';
import { isYesOrNo, readAnswer } from '../../follow-ups/typed-answer.ts';
import { readDraft, skimMessage } from '../language/index.ts';
import type { Reading, ReadingContext } from '../language/reading.ts';
import { followsUp, reply } from './match.ts';

const MAX_FOLLOW_UP_LENGTH = 40;

export async function planMessage(deps: Planning, task: Task, body: Body<'text'>, person: Person): Promise<Plan> {
  const { request } = task;
  const { text, addressed, files } = body;
  const { channel, threadTs, direct } = request.origin;
  const { db } = deps;
  const context = readingContext(deps, request, person);
  const thread = channel && threadTs ? threadKey(channel, threadTs) : null;
  const alone = thread ? null : skimMessage(text, context);
  const leans = direct && alone !== null && files.length === 0 && leansOnEarlier(text, alone, context);
  const topic = thread ? await topicOfThread(db, request, thread) : leans ? await topicOfDirect(db, request) : NO_TOPIC;
  const { subject, ask } = topic;
  const answer = ask && readAnswer(ask, body, context);
  const decides = answer ? answer.choice !== REJECT : isYesOrNo(text);
  if (ask && decides && isApproval(ask) && lacksScope(request.origin.scopes, 'approve')) {
    throw new Refusal(messages(person.language).tokens.lacksScope('approve'));
  }
  if (ask && answer) return ignore(`answer:${await answerAsk(deps, request, ask.id, answer)}`);
  if (ask && addressed && isYesOrNo(text)) return reply({ kind: 'still_waiting' });

  const ruled = await planByRule(deps, request, person, body);
  const settled =
    files.length > 0 ? ruled : await planFollowUp(deps, { request, person, text, addressed, ruled }, topic);
  if (settled) return settled;
  await pauseIfLong(text);
  // "Make it Friday" with nothing to refer to is a question of which to-do, and never a to-do called "make it".
  // A time and nothing else is too little to change one by, outside its thread.
  const plain = alone ?? (topic.isAboutOther ? skimMessage(text, context) : null);
  const refersBack = plain !== null && (thread ? leansOnEarlier(text, plain, context) : leans) && !isUntitled(plain);
  const followUp = (thread !== null && subject !== null) || (refersBack && readDraft(text, context).title !== '');
  const reading = plain && !followUp ? plain : skimMessage(text, { ...context, followUp });
  const { meaning, language } = reading;
  const actionable = meaning.intent === 'todo.undo' ? subject?.change : subject?.numbers.length;
  if (!addressed && !(actionable && followsUp(meaning))) return ignore('not_for_errand');
  if (meaning.intent === 'unknown' && meaning.smallTalk === 'thanks' && (thread || !direct)) return ignore('thanks');
  const meantAsAnswer = meaning.intent === 'unknown' || isUntitled(reading) || (followsUp(meaning) && !subject);
  if (ask && thread && files.length === 0 && meantAsAnswer) return { ...reply({ kind: 'still_waiting' }), language };
  const [file] = files;
  const importing =
    meaning.intent === 'todo.import' || meaning.intent === 'unknown' || /\.[ct]sv$/i.test(file?.name ?? '');
  if (file && importing) return { ...run('todo.import', { files }), language };
  return { ...(await planOrRoute(deps, task, person, reading, text, subject)), language };
}

function isUntitled({ meaning }: Reading): boolean {
  return meaning.intent === 'todo.add' && meaning.drafts.every(({ title }) => title === '');
}

/** Whether a message outside any thread makes sense only after an earlier one. Most do not, and cost no look-up. */
function leansOnEarlier(text: string, alone: Reading, context: ReadingContext): boolean {
  if (text.length > MAX_FOLLOW_UP_LENGTH) return false;
  if (alone.meaning.intent === 'unknown' || isUntitled(alone) || followsUp(alone.meaning)) return true;
  return alone.meaning.intent === 'todo.add' && followsUp(skimMessage(text, { ...context, followUp: true }).meaning);
}
