import {
  changeTimers,
  type Db,
  defineWorkflow,
  type Part,
  Refusal,
  transact,
  type Workflow,
  when,
} from '../../index.ts';
import { hasTime, inZone } from '../../lib/time/due.ts';
import { absencesOf, covers } from '../todos/absences.ts';
import { callTodos } from '../todos/call.ts';
import { doneButton, isPast, item } from '../todos/views/describe.ts';
import type { Away } from './away-words.ts';
import { localized, messages } from './wording.ts';

const MAX_DAYS = 366;
const SEARCHED = 500;
const SHOWN = 20;

interface States {
  check: { away: Away | null };
  save: { away: Exclude<Away, 'unclear'> | null; outSince: string | null; replaced?: Exclude<Away, 'unclear'> };
}

/** With `away` null, it ends an absence. */
export function away(db: Db): Workflow {
  return defineWorkflow<States>({
    name: 'todo.away',
    version: 1,
    title: localized((t) => t.away.title),
    risk: 'write',
    start: 'check',
    states: {
      // Its checkpoint keeps how things stood, which a second run of the next step could no longer read.
      check: {
        label: localized((t) => t.step.check),
        async run({ person, now, language }, { away }) {
          const t = messages(language).away;
          if (away === 'unclear') throw new Refusal(t.unclear);
          const [earlier] = await absencesOf(db, person.workspace, [person.id], now);
          if (!away && !earlier) return { done: t.wasNotOut };
          const outSince = earlier && covers(earlier, now) ? earlier.startsAt.toISOString() : null;
          const replaced = earlier && { from: outSince ? null : earlier.startsAt.toISOString(), back: earlier.back };
          return { next: 'save', data: { away, outSince, replaced } };
        },
      },
      save: {
        label: localized((t) => t.step.update),
        retry: { attempts: 3 },
        async run(task, { away, outSince, replaced }) {
          const { now } = task;
          const { workspace, id: person, zone } = task.person;
          const t = messages(task.language).away;
          const key = `back:${workspace}:${person}`;
          const backTimer = (since: string, dueAt: Date) => {
            const action = {
              kind: 'start',
              workflow: 'todo.back',
              input: { since },
              channel: null,
              bulk: false,
            } as const;
            return { key, workspace, person, dueAt: dueAt.toISOString(), action, repeat: null };
          };
          if (!away) {
            await transact(db, async (trx) => {
              await trx
                .deleteFrom('absences')
                .where('workspace', '=', workspace)
                .where('person', '=', person)
                .execute();
              await changeTimers(trx, { cancel: [key] });
            });
            if (outSince) task.start(person, 'todo.back', { since: outSince });
            task.start(person, 'rota.absence', { wasOut: outSince !== null });
            return { done: t.back };
          }

          const { from, back } = away;
          const isLater = from !== null && inZone(from, zone).toJSDate() > now;
          const startsAt = isLater ? inZone(from, zone).toJSDate() : new Date(outSince ?? now);
          const endsAt = inZone(back, zone).toJSDate();
          if (endsAt <= now || endsAt <= startsAt) throw new Refusal(t.unclear);
          if (endsAt.getTime() - now.getTime() > MAX_DAYS * 86_400_000) throw new Refusal(t.tooLong);
          if (isLater && outSince) throw new Refusal(t.outAlready);
          const greetAt = hasTime(back) ? endsAt : inZone(`${back}T09:00:00`, zone).toJSDate();
          await transact(db, async (trx) => {
            await trx
              .insertInto('absences')
              .values({ workspace, person, startsAt, endsAt, back })
              .onConflict((conflict) =>
                conflict.columns(['workspace', 'person']).doUpdateSet({ startsAt, endsAt, back }),
              )
              .execute();
            await changeTimers(trx, { set: [backTimer(startsAt.toISOString(), greetAt)] });
          });
          task.start(person, 'rota.absence', { wasOut: outSince !== null });
          const isRepeated = replaced?.back === back && replaced.from === (isLater ? startsAt.toISOString() : null);
          const text = [
            t.out(isLater ? when(task, from) : null, when(task, back)),
            ...(replaced && !isRepeated
              ? [t.replaces(replaced.from && when(task, replaced.from), when(task, replaced.back))]
              : []),
          ].join('\n');
          const end = { workflow: 'todo.away', input: { away: null } };
          const about = { kind: 'absence', id: task.id, verbs: { undo: end, cancel: end } };
          return { done: { view: { summary: text, parts: [{ kind: 'text', text }] }, about } };
        },
      },
    },
  });
}

/** Shows the open to-dos whose reminders were held back, so that none is lost. */
export function back(db: Db): Workflow {
  return defineWorkflow<{ since: string }>({
    name: 'todo.back',
    version: 1,
    title: localized((t) => t.away.title),
    risk: 'read',
    tools: ['todos.list'],
    significance: 'background',
    access: 'everyone',
    retry: { attempts: 5 },
    async run(task, { since }) {
      const { person, now } = task;
      const ended = await db
        .deleteFrom('absences')
        .where('workspace', '=', person.workspace)
        .where('person', '=', person.id)
        .where('endsAt', '<=', now)
        .returning('endsAt')
        .executeTakeFirst();
      const absence = { startsAt: new Date(since), endsAt: ended?.endsAt ?? now };
      const { todos } = await callTodos(task, 'list', { filter: { paused: false }, limit: SEARCHED, countUpTo: 1 });
      const missed = todos.filter(
        ({ remindAt, snoozedUntil, recurrence, due }) =>
          [remindAt, snoozedUntil].some((time) => time && covers(absence, new Date(time))) ||
          (recurrence && due && isPast(task, due)),
      );
      if (missed.length === 0) return null;
      const text = messages(task.language).away.missed(missed.length);
      const items: Part[] = missed.slice(0, SHOWN).map((todo) => item(task, todo, [doneButton(task, null, todo)]));
      return { view: { summary: text, parts: [{ kind: 'text', text }, ...items] } };
    },
  });
}
