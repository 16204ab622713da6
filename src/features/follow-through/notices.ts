import type { AssignmentNews } from '../../../servers/todos/contract/assignment.ts';
import { type Db, defineWorkflow, type Workflow, when } from '../../index.ts';
import { askedBy, isLate } from '../todos/assignments.ts';
import { assignmentItems } from '../todos/views/assignments.ts';
import { localized, messages } from './wording.ts';

const NOTICE = {
  version: 1,
  risk: 'read',
  significance: 'background',
  access: 'everyone',
  retry: { attempts: 5 },
} as const;

/** Started by a timer that the `todos` server commits with the change. */
export const news: Workflow = defineWorkflow<AssignmentNews>({
  ...NOTICE,
  name: 'todo.news',
  title: localized((t) => t.news.title),
  run(task, { by, channel, events, more }) {
    const t = messages(task.language).news;
    return [
      ...events.map(({ what, title, due }) => t[what](`<@${by}>`, title, due && when(task, due))),
      ...(more > 0 ? [t.more(more)] : []),
      ...(channel ? [t.onList(`<#${channel}>`)] : []),
    ].join('\n');
  },
});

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
