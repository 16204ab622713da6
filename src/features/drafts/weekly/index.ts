import { z } from 'zod';
import { destinationSchema } from '../../../../servers/drafts/contract/draft.ts';
import { defineWorkflow, type Services, shorten, type Workflow } from '../../../index.ts';
import { addDays, inZone, toDay, today } from '../../../lib/time/due.ts';
import { callTodos } from '../../todos/call.ts';
import { DRAFT_PATH_TOOLS, type DraftStates, draftStates } from '../path.ts';
import { localized, messages } from '../wording.ts';
import { finishedTasks, finishedTodos } from './finished-work.ts';
import { type Listed, listed, MAX_LISTED, type Week, writeReport } from './write.ts';

const MAX_SUMMARY_LENGTH = 160;

const input = z.object({
  lastWeek: z.boolean().optional(),
  /** Regenerating keeps the week and the language of the first draft. */
  monday: z.iso.date().optional(),
  language: z.enum(['en', 'zh']).optional(),
  destination: destinationSchema.nullish(),
});
type Input = z.infer<typeof input>;

interface States extends DraftStates {
  collect: Input;
  write: { week: Week; destination: Input['destination'] };
}

export function weeklyReport(services: Pick<Services, 'db' | 'config' | 'skills' | 'agents'>): Workflow {
  return defineWorkflow<States>({
    name: 'weekly-report',
    version: 1,
    title: localized((t) => t.drafts.weekly.title),
    risk: 'write',
    tools: ['todos.list', ...DRAFT_PATH_TOOLS],
    input,
    start: 'collect',
    states: {
      collect: {
        label: localized((t) => t.drafts.weekly.collect),
        repeatable: true,
        retry: { attempts: 3 },
        async run(task, { lastWeek, destination, language = task.language, ...given }) {
          const { zone } = task.person;
          const thisMonday = toDay(inZone(today(task.now, zone), zone).startOf('week'));
          const monday = given.monday ?? addDays(thisMonday, lastWeek ? -7 : 0);
          const period = { from: inZone(monday, zone).toJSDate(), to: inZone(addDays(monday, 7), zone).toJSDate() };
          const todos = await finishedTodos(task, period);
          const tasks = await finishedTasks(services.db, task, period);

          const t = messages(language).drafts.weekly;
          const due = async (filter: { dueFrom?: string; dueTo: string }): Promise<Listed> => {
            const { todos, total } = await callTodos(task, 'list', { filter, limit: MAX_LISTED });
            const lines = todos.map(({ title, due }) => `${title} (${t.due(toDay(inZone(due ?? '', zone)))})`);
            return listed(task.chat, lines, total);
          };
          const week: Week = {
            monday,
            language,
            todos: await listed(
              task.chat,
              todos.map(({ title }) => title),
            ),
            tasks: await listed(
              task.chat,
              tasks.map(({ title, summary }) => `${title}: ${gist(summary ?? '')}`),
            ),
            open: await due({ dueTo: addDays(monday, 6) }),
            next: await due({ dueFrom: addDays(monday, 7), dueTo: addDays(monday, 13) }),
          };
          return { next: 'write', data: { week, destination } };
        },
      },
      write: {
        label: localized((t) => t.drafts.weekly.write),
        async run(task, { week, destination }) {
          const regenerate = { workflow: 'weekly-report', input: { monday: week.monday, language: week.language } };
          return { next: 'saveDraft', data: { ...(await writeReport(services, task, week)), destination, regenerate } };
        },
      },
      ...draftStates(services),
    },
  });
}

function gist(summary: string): string {
  return shorten(summary.split('\n')[0] ?? '', MAX_SUMMARY_LENGTH);
}
