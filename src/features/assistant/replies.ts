import type { Generated } from 'kysely';
import {
  asksOf,
  type Db,
  defineWorkflow,
  defuse,
  findTask,
  hasEnded,
  ignore,
  json,
  lockName,
  OPEN_STATUSES,
  type Rule,
  reply,
  run,
  type Services,
  type StoredTask,
  transact,
  type Upload,
  type Utterance,
  type Workflow,
} from '../../index.ts';
import { isYes, isYesOrNo } from '../follow-ups/typed-answer.ts';
import { skimMessage } from '../todos/language/index.ts';
import { AGENT_WORKFLOW, asTypedText } from './assignment.ts';
import { userMessage } from './loop/attachments.ts';
import type { Conversation, Running } from './loop/job.ts';
import { INTERRUPTED, isPlainRead, leaveUnmade } from './loop/make-calls.ts';
import { localized } from './wording.ts';

// What the requester writes in a running task's thread joins that task.

declare module '../../core/database/schema.ts' {
  interface Schema {
    /** A row with no text says that the task takes no more replies. */
    agentReplies: {
      taskId: string;
      key: string;
      seq: Generated<string>;
      text: string | null;
      files: Generated<Upload[]>;
    };
  }
}

const CLOSED = 'closed';
const LATELY_MS = 600_000;
const CORRECTS =
  /^(?:actually|wait|no\b|oh\b|sorry|also|and\b|but\b|stop\W*$|cancel\W*$|make (?:it|that|them)|call it|skip|leave out|without)|\binstead\b|^(?:不要|不对|等等|改成|换成|停|算了|另外|还有)/i;

function repliesTo(db: Db, taskId: string) {
  return db.selectFrom('agentReplies').select(['text', 'files']).where('taskId', '=', taskId).orderBy('seq');
}

/** Adding a reply and closing take turns, so that no reply joins a task that will not read it. */
function inTurnFor<Value>(db: Db, taskId: string, work: (trx: Db) => Promise<Value>): Promise<Value> {
  return transact(db, async (trx) => {
    await lockName(trx, `replies:${taskId}`);
    return work(trx);
  });
}

/** The person's open agent task in the thread. In a DM people also correct their last request without opening its thread. */
async function taskSpokenTo(
  db: Db,
  { request, thread, origin, text, taskId, now }: Utterance,
): Promise<StoredTask | undefined> {
  const { workspace, person } = request;
  if (thread)
    return findTask(db, { workspace, person, talkedIn: thread, workflow: AGENT_WORKFLOW, statuses: OPEN_STATUSES });
  if (origin.via !== 'message' || !origin.direct || !CORRECTS.test(text.slice(0, 300))) return undefined;
  const except = ['agent.interrupt'];
  const last = await findTask(db, {
    workspace,
    person,
    channel: origin.channel,
    before: taskId,
    except,
    touchedSince: new Date(now.getTime() - LATELY_MS),
  });
  return last?.decision?.workflow === AGENT_WORKFLOW && !hasEnded(last.status) ? last : undefined;
}

export function replyRule({ db, agents }: Pick<Services, 'db' | 'agents'>): Rule {
  return async (utterance) => {
    const { request, text, wireText, files, addressed, context } = utterance;
    const isForOthers = !addressed && /^<[@!]/.test(wireText);
    if (!agents.available() || isForOthers || /^\/\w/.test(text) || (text === '' && files.length === 0)) return null;
    const { key } = request;
    const task = await taskSpokenTo(db, utterance);
    if (!task) return null;
    const { verb, number, kind } = utterance.readFollowUp(text) ?? {};
    if ((verb === 'stop' || verb === 'cancel') && number === undefined && !kind) return utterance.cancel(task.id);

    const ask = (await asksOf(db, task.id)).find(({ status }) => status === 'pending');
    const { meaning } = skimMessage(wireText, context);
    if (ask && (isYes(wireText) || (!isYesOrNo(wireText) && meaning.intent === 'unknown' && meaning.smallTalk)))
      return ignore('not_for_errand');
    const isJoined = await inTurnFor(db, task.id, async (trx) => {
      if ((await repliesTo(trx, task.id).where('key', '=', CLOSED).execute()).length > 0) return false;
      const reply = { taskId: task.id, key, text: asTypedText(wireText), files: json(files) };
      await trx
        .insertInto('agentReplies')
        .values(reply)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      return true;
    });
    if (!isJoined) return null;
    if (!ask) return ignore('joined');
    return ask.kind === 'approval' ? run(interrupt.name, { task: task.id }) : reply({ kind: 'still_waiting' });
  };
}

/** Takes back the approval that a task waits on, so that its model reads the reply. */
export const interrupt: Workflow = defineWorkflow<{ task: string }>({
  name: 'agent.interrupt',
  version: 1,
  title: localized((t) => t.agents.passingOn),
  risk: 'read',
  significance: 'background',
  run(task, input) {
    task.withdraw(input.task);
    return null;
  },
});

async function unheard({ agents, task, job }: Running, db = agents.db) {
  return (await repliesTo(db, task.id).where('key', '<>', CLOSED).execute()).slice(job.heard ?? 0);
}

/** Puts new replies into the conversation, and into those that wait for it. */
export async function hearReplies(run: Running, work: Conversation): Promise<void> {
  const { task, job } = run;
  for (const { text, files } of await unheard(run)) {
    const said = await task.runHooks('beforeAgent', { agent: work.agent, value: text ?? '' });
    work.messages.push(await userMessage(run, work, `The requester adds: ${defuse(said)}`, files));
    // A later step, or another agent, starts from the request.
    job.request += `\nThen they added: ${said}`;
    if (work.caller) work.caller.heard = [...(work.caller.heard ?? []), said];
    Object.assign(job, { heard: (job.heard ?? 0) + 1, declined: [] });
    Object.assign(work, { strikes: 0, repeating: undefined });
  }
}

/** A write that was asked for before the person's latest words is not made. */
export async function giveWayToReplies(run: Running): Promise<void> {
  const { work } = run.job;
  const [next] = work?.pending ?? [];
  if (work && next && !isPlainRead(run, work, next) && (await unheard(run)).length > 0)
    leaveUnmade(run, work, work.pending, 'interrupted', INTERRUPTED);
}

/** False if there are replies still to hear. Otherwise any later one is a request of its own. */
export function closeToReplies(run: Running): Promise<boolean> {
  const { agents, task } = run;
  return inTurnFor(agents.db, task.id, async (trx) => {
    if ((await unheard(run, trx)).length > 0) return false;
    await trx
      .insertInto('agentReplies')
      .values({ taskId: task.id, key: CLOSED, text: null })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return true;
  });
}
