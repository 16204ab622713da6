import { sql } from 'kysely';
import {
  type Db,
  defineWorkflow,
  lockName,
  NotApproved,
  type Part,
  type Reader,
  Refusal,
  runButton,
  type Services,
  type StepContext,
  transact,
  Undelivered,
  type View,
  type Workflow,
  when,
} from '../../index.ts';
import { absencesOf, covers } from '../todos/absences.ts';
import { type Assignment, askedBy, isLate } from '../todos/assignments.ts';
import { hasNoRole } from '../todos/reach.ts';
import { assignmentItems, describeAbsence } from '../todos/views/assignments.ts';
import { item } from '../todos/views/describe.ts';
import { messages as todoMessages } from '../todos/wording/index.ts';
import { localized, messages } from './wording.ts';

/** Between two nudges from one person to another, whatever they are about. */
const PAUSE_MS = 86_400_000;
/** For one to-do, until its due date changes. */
const MAX_NUDGES = 3;
const SEARCHED = 500;
const CHOICES = 10;

type Nudged = Pick<Assignment, 'id' | 'holder' | 'title' | 'due' | 'number' | 'channel'> & { repeats: boolean };

interface States {
  find: { id?: string; to?: string[]; words?: string };
  send: Nudged;
}

export function nudge({ db, access }: Pick<Services, 'db' | 'access'>): Workflow {
  return defineWorkflow<States>({
    name: 'todo.nudge',
    version: 1,
    title: localized((t) => t.nudge.title),
    risk: 'write',
    start: 'find',
    states: {
      find: {
        label: localized((t) => t.step.find),
        retry: { attempts: 3 },
        async run(task, { id, to = [], words = '' }) {
          const { person, now } = task;
          const t = messages(task.language).nudge;
          const holders = to.length > 0 ? await task.peopleIn(to) : undefined;
          const { rows } = await askedBy(db, task, { id, holders, limit: SEARCHED });
          if (rows.length === 0) throw new Refusal(t.nothing);
          const fitting = rows.filter((row) => isNamedBy(row, words));
          const overdue = fitting.filter((row) => isLate(row, now));
          const [row, another] = overdue.length > 0 && (holders?.length ?? 1) === 1 ? overdue : fitting;
          if (!row || another) {
            const items = await assignmentItems(db, task, (row ? fitting : rows).slice(0, CHOICES));
            return { done: { view: { summary: t.which, parts: [{ kind: 'text', text: t.which }, ...items] } } };
          }
          const { holder, title, due, number, channel } = row;
          const [absence] = await absencesOf(db, person.workspace, [holder], now);
          if (absence && covers(absence, now)) throw new Refusal(`${describeAbsence(task, absence)} ${t.notSent}`);
          const isGone =
            (await hasNoRole(access, person.workspace, holder)) ||
            (channel && !(await task.chat.isMember(holder, channel)));
          if (isGone) throw new Refusal(t.gone(`<@${holder}>`));
          const repeats = await isSeries(db, row);
          await claim(db, task, row);
          return { next: 'send', data: { id: row.id, holder, title, due, number, channel, repeats } };
        },
      },
      send: {
        label: localized((t) => t.step.send),
        retry: { attempts: 3 },
        async run(task, nudged) {
          const { id, holder, title } = nudged;
          const theirs = await access.identify({ workspace: task.person.workspace, person: holder });
          try {
            await task.delivered(
              task.tell(
                holder,
                nudgeView({ ...task, person: theirs, language: theirs.language }, task.person.id, nudged),
              ),
            );
          } catch (error) {
            if (error instanceof Undelivered || error instanceof NotApproved) await release(db, task, id);
            // Retry would send it again without passing the limits.
            throw error instanceof Undelivered ? new Refusal(error.message) : error;
          }
          return { done: messages(task.language).nudge.sent(`<@${holder}>`, title) };
        },
      },
    },
  });
}

/** A number alone names nothing, since the asker is not shown the holder's numbers. */
export function isNamedBy({ title }: Assignment, words: string): boolean {
  const wanted = words.toLowerCase().split(/\s+/);
  return !/^#?\d+$/.test(words) && wanted.every((word) => title.toLowerCase().includes(word));
}

/** Whether the reader waits for something with these words in its title, from one of `to` or else from anybody. */
export async function isWaitingFor(db: Db, reader: Pick<Reader, 'person' | 'now'>, to: string[], words: string) {
  const { rows } = await askedBy(db, reader, { holders: to.length > 0 ? to : undefined, limit: SEARCHED });
  return rows.some((row) => isNamedBy(row, words));
}

async function isSeries(db: Db, { workspace, holder, channel, number }: Assignment): Promise<boolean> {
  const { rows } = await sql`
    select 1 from todos
    where workspace = ${workspace} and list = ${channel ?? holder} and number = ${number} and todo->>'recurrence' is not null`.execute(
    db,
  );
  return rows.length > 0;
}

/** Under a lock, so that two clicks at once are not two nudges. The task that has claimed one may do so again. */
async function claim(db: Db, task: StepContext, { id, workspace, asker, holder }: Assignment): Promise<void> {
  const t = messages(task.language).nudge;
  await transact(db, async (trx) => {
    await lockName(trx, `nudge:${workspace}:${asker}:${holder}`);
    const earlier = await trx
      .selectFrom('assignments')
      .select(['id', 'nudges', 'nudgedAt', 'nudgedIn'])
      .where('workspace', '=', workspace)
      .where('asker', '=', asker)
      .where('holder', '=', holder)
      .where((is) => is.or([is('id', '=', id), is('nudgedAt', '>', new Date(task.now.getTime() - PAUSE_MS))]))
      .execute();
    if (earlier.some(({ nudgedIn }) => nudgedIn === task.id)) return;
    if (earlier.some((row) => row.id === id && row.nudges >= MAX_NUDGES))
      throw new Refusal(t.enough(`<@${holder}>`, MAX_NUDGES));
    const next = new Date(Math.max(0, ...earlier.map(({ nudgedAt }) => Number(nudgedAt))) + PAUSE_MS);
    if (next > task.now) throw new Refusal(t.tooSoon(`<@${holder}>`, when(task, next.toISOString())));
    await trx
      .updateTable('assignments')
      .set({ nudges: sql`nudges + 1`, nudgedAt: task.now, nudgedIn: task.id })
      .where('id', '=', id)
      .execute();
  });
}

/** A nudge that did not arrive does not count. */
async function release(db: Db, task: StepContext, id: string): Promise<void> {
  await db
    .updateTable('assignments')
    .set({ nudges: sql`greatest(nudges - 1, 0)`, nudgedAt: null, nudgedIn: null })
    .where('id', '=', id)
    .where('nudgedIn', '=', task.id)
    .execute();
}

/** It holds no words of the asker's but the title that the holder has seen. */
function nudgeView(reader: StepContext, from: string, { title, due, number, channel, repeats }: Nudged): View {
  const t = messages(reader.language).nudge;
  const text = (number === null ? t.aboutOffer : t.about)(`<@${from}>`);
  // With `occurrence`, a late click cannot complete a later one of a series.
  const input = { list: channel, numbers: [number], ...(repeats && { occurrence: due }) };
  const done = runButton(todoMessages(reader.language).button.done, 'todo.done', input);
  const parts: Part[] = [{ kind: 'text', text }, item(reader, { title, due }, number === null ? [] : [done])];
  return { summary: `${text} ${title}`, parts };
}
