import type { AssignmentNews } from '../../../servers/todos/contract/assignment.ts';
import {
  type Db,
  defineWorkflow,
  type Reader,
  type Services,
  textView,
  Undelivered,
  type Workflow,
  when,
} from '../../index.ts';
import { askedBy, isLate } from '../todos/assignments.ts';
import { assignmentItems } from '../todos/views/assignments.ts';
import { titles } from '../todos/views/describe.ts';
import { localized, messages } from './wording.ts';

const NOTICE = {
  version: 1,
  risk: 'read',
  significance: 'background',
  access: 'everyone',
  retry: { attempts: 5 },
} as const;

/** Started by a timer that the `todos` server commits with the change. */
export function news({ access }: Pick<Services, 'access'>): Workflow {
  return defineWorkflow<AssignmentNews>({
    ...NOTICE,
    name: 'todo.news',
    title: localized((t) => t.news.title),
    async run(task, { to, ...told }) {
      if (!to) return newsText(task, told);
      const person = await access.identify({ workspace: task.person.workspace, person: to });
      try {
        await task.delivered(task.tell(to, textView(newsText({ ...task, person, language: person.language }, told))));
        return null;
      } catch (error) {
        if (!(error instanceof Undelivered)) throw error;
        return `${messages(task.language).news.notTold(`<@${to}>`, titles(told.events))}\n${error.message}`;
      }
    },
  });
}

function newsText(reader: Reader, { by, channel, events, more }: AssignmentNews): string {
  const t = messages(reader.language).news;
  return [
    ...events.map(({ what, title, due, assignee }) =>
      what === 'reassigned'
        ? t.reassigned(`<@${by}>`, title, assignee ? `<@${assignee}>` : null)
        : t[what](`<@${by}>`, title, due && when(reader, due)),
    ),
    ...(more > 0 ? [t.more(more)] : []),
    ...(channel ? [t.onList(`<#${channel}>`)] : []),
  ].join('\n');
}

export function late(db: Db): Workflow {
  return defineWorkflow<{ id: string }>({
    ...NOTICE,
    name: 'todo.late',
    title: localized((t) => t.news.title),
    async run(task, { id }) {
      const [row] = (await askedBy(db, task, { id, limit: 1 })).rows;
      if (!row || !isLate(row, task.now)) return null;
      const text = messages(task.language).news.late(`<@${row.holder}>`);
      const items = await assignmentItems(db, task, [row]);
      return { view: { summary: `${text} ${row.title}`, parts: [{ kind: 'text', text }, ...items] } };
    },
  });
}
