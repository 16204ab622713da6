import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { z } from 'zod';
import type { StoredTodo } from '../../../servers/todos/contract/list.ts';
import {
  type Button,
  type Db,
  defineWorkflow,
  type FormDefinition,
  mayCall,
  mayRun,
  Refusal,
  runButton,
  type Screen,
  type Services,
  type WebRoute,
  type Workflow,
  when,
} from '../../index.ts';
import { mapGivingWay } from '../../lib/async/give-way.ts';
import { hashOf } from '../../lib/ids.ts';
import { writeTodoCalendar } from '../todos/files/index.ts';
import { remainingRule } from '../todos/portable.ts';
import { localized, messages } from './wording.ts';

declare module '../../core/database/schema.ts' {
  interface Schema {
    calendarFeeds: { workspace: string; person: string; hash: string; createdAt: Date };
  }
}

const FILE = /^(errand_cal_[\da-f]{48})\.ics$/;
const MAX_EVENTS = 1000;
const NOT_FOUND = { status: 404, body: { error: 'not_found', message: 'Nothing answers to that method and path.' } };

/** A modal is the one thing that Errand shows without storing it, so the address is made and shown here. */
export function calendarForm({ publicUrl }: Pick<Services, 'publicUrl'>): FormDefinition {
  return {
    async open({ language }) {
      const { calendar: t, button } = messages(language);
      const secret = `errand_cal_${randomBytes(24).toString('hex')}`;
      const base = publicUrl().replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');
      const value = `${base}/calendar/${secret}.ics`;
      const field = { kind: 'text', name: 'address', label: t.address, hint: t.hint, value, optional: true } as const;
      return {
        form: { title: t.title, submit: t.turnOn, close: button.cancel, fields: [field] },
        state: { hash: hashOf(secret) },
      };
    },
    submit: (_reader, _values, { hash }) => ({ workflow: 'todo.calendar', input: { hash } }),
  };
}

export function calendarScreen(db: Db): Screen {
  return async (reader) => {
    const t = messages(reader.language).calendar;
    const feed = await db
      .selectFrom('calendarFeeds')
      .select('createdAt')
      .where('workspace', '=', reader.person.workspace)
      .where('person', '=', reader.person.id)
      .executeTakeFirst();
    const text = feed ? t.on(when(reader, feed.createdAt.toISOString())) : t.off;
    const buttons: Button[] = [
      { label: feed ? t.replace : t.create, action: { kind: 'form', name: 'todo.calendar', input: {} } },
      ...(feed ? [runButton(t.revoke, 'todo.calendar', { revoke: true }, 'danger')] : []),
    ];
    return {
      view: {
        summary: text,
        parts: [
          { kind: 'text', text },
          { kind: 'buttons', buttons },
        ],
      },
      screen: { name: 'todo.calendar', params: {} },
    };
  };
}

/** It is given only the hash, since a task's input is stored. */
export function calendar(db: Db): Workflow {
  return defineWorkflow<{ hash?: string; revoke?: boolean }>({
    name: 'todo.calendar',
    version: 1,
    title: localized((t) => t.calendar.title),
    risk: 'write',
    input: z.object({ hash: z.hash('sha256').optional(), revoke: z.boolean().optional() }),
    retry: { attempts: 3 },
    async run(task, { hash, revoke }) {
      const { workspace, id: person } = task.person;
      if (revoke)
        await db.deleteFrom('calendarFeeds').where('workspace', '=', workspace).where('person', '=', person).execute();
      if (hash) {
        // Or a token could make a way in that outlasts it.
        if (task.origin.scopes) throw new Refusal(messages(task.language).calendar.onlyByPerson);
        const fresh = { hash, createdAt: task.now };
        await db
          .insertInto('calendarFeeds')
          .values({ workspace, person, ...fresh })
          .onConflict((conflict) => conflict.columns(['workspace', 'person']).doUpdateSet(fresh))
          .execute();
      }
      return calendarScreen(db)(task, {});
    },
  });
}

/** A wrong address, a revoked one and one whose owner has no role all get the same answer. */
export function calendarRoute({ db, access, chat, clock, host }: Services): WebRoute {
  return async ({ params }) => {
    const secret = FILE.exec(params.file ?? '')?.[1];
    if (!secret) return NOT_FOUND;
    const owner = await db
      .selectFrom('calendarFeeds')
      .select(['workspace', 'person'])
      .where('hash', '=', hashOf(secret))
      .executeTakeFirst();
    if (!owner) return NOT_FOUND;
    const person = await access.identify(owner);
    const mayRead =
      person.rights &&
      mayRun(person, { name: 'todo.calendar' }) &&
      mayCall(person, host.known('todos.list') ?? { name: 'todos.list' });
    if (!mayRead) return NOT_FOUND;

    const { workspace, id, zone } = person;
    const { rows } = await sql<{ list: string; todo: StoredTodo }>`
      select list, todo || '{"description": ""}' as todo from (
        (select list, todo, deadline from todos
          where workspace = ${workspace} and list = ${id} and status = 'open' and deadline is not null
          order by deadline limit ${MAX_EVENTS})
        union all
        select t.list, t.todo, t.deadline from todos t
          where t.workspace = ${workspace} and t.todo->>'assignee' = ${id} and t.status = 'open' and t.deadline is not null
      ) due where todo->>'paused' <> 'true' order by deadline limit ${MAX_EVENTS}`.execute(db);
    const readable = new Set([id]);
    for (const list of new Set(rows.map((row) => row.list))) {
      if (list !== id && (await chat.isMember(id, list))) readable.add(list);
    }
    const events = await mapGivingWay(
      rows.filter(({ list }) => readable.has(list)),
      ({ list, todo }) => ({
        ...todo,
        recurrence: remainingRule(todo, zone),
        status: 'open' as const,
        id: `${workspace}-${list}-${todo.number}`,
      }),
    );
    const body = await writeTodoCalendar(events, zone, clock.now());
    return { status: 200, body, contentType: 'text/calendar; charset=utf-8' };
  };
}
