import { type Db, defineWorkflow, Refusal, type Result, type StepContext, type Workflow } from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { aboutSchedule, describeRun, scheduleItem, titleOf } from './describe.ts';
import type { ScheduleChange } from './language/schedules.ts';
import { nextRun } from './series.ts';
import { findSchedule, type ListedSchedule, resumeSchedule, runsOf, schedulesOf, stopSchedule } from './store.ts';
import { localized, messages } from './wording.ts';

const SHOWN_RUNS = 20;

interface Change {
  action: ScheduleChange['action'];
  id: string;
  /** The sentence that was taken for a schedule, and is to be a to-do after all. */
  todo?: string;
}

export function change(db: Db): Workflow {
  return defineWorkflow<{ find: Change | ScheduleChange; change: Change }>({
    name: 'schedule.change',
    version: 1,
    title: localized((t) => t.schedules.title),
    risk: 'write',
    start: 'find',
    states: {
      find: {
        label: localized((t) => t.schedules.findStep),
        repeatable: true,
        async run(task, asked) {
          const t = messages(task.language).schedules;
          const own = await schedulesOf(db, task.person);
          const [found, other] = 'id' in asked ? own.filter(({ id }) => id === asked.id) : named(own, asked.which);
          if (!found || other) throw new Refusal(found ? t.whichOne : t.noSuch);
          return { next: 'change', data: { ...asked, id: found.id } };
        },
      },
      change: {
        label: localized((t) => t.step.update),
        retry: { attempts: 3 },
        async run(task, { action, id, todo }) {
          const t = messages(task.language).schedules;
          const current = async (): Promise<ListedSchedule> => {
            const schedule = await findSchedule(db, task.person.workspace, id);
            if (schedule?.person !== task.person.id) throw new Refusal(t.noSuch);
            return schedule;
          };
          const schedule = await current();
          if (action === 'runs') return { done: await history(db, task, schedule) };
          if (action === 'remove') await stopSchedule(db, id, 'removed');
          else {
            const nextAt = schedule.nextAt ?? nextRun(schedule.series, task.now);
            if (!nextAt) throw new Refusal(t.noRunLeft);
            if (action === 'pause') await stopSchedule(db, id, 'paused');
            else await resumeSchedule(db, id, nextAt, task.origin.scopes ?? null);
          }
          if (todo) task.start(task.person.id, 'todo.add', { text: todo });
          const summary = `${t.changed[action]}: ${titleOf(schedule)}`;
          // A clicked message is drawn again, and shows the schedule itself.
          const item = task.origin.via === 'click' ? [] : [scheduleItem(task, await current())];
          const text = item.length > 0 ? t.changed[action] : summary;
          const before = schedule.status === 'paused' ? 'pause' : 'resume';
          const about = action === 'remove' ? undefined : aboutSchedule(task, schedule, before);
          return { done: { view: { summary, parts: [{ kind: 'text', text }, ...item] }, about } };
        },
      },
    },
  });
}

function named(schedules: ListedSchedule[], which: string): ListedSchedule[] {
  const number = /^#?(\d+)$/.exec(which)?.[1];
  if (number) return schedules.filter((schedule) => schedule.number === Number(number));
  return schedules.filter(({ text }) => decodeSlackText(text).toLowerCase().includes(which.toLowerCase()));
}

async function history(db: Db, task: StepContext, schedule: ListedSchedule): Promise<Result> {
  const t = messages(task.language).schedules;
  const lines = (await runsOf(db, schedule, SHOWN_RUNS)).map((run) => `• ${describeRun(task, run)}`);
  const summary = t.runsOf(schedule.number, titleOf(schedule));
  const text = lines.join('\n') || t.noRuns;
  return {
    view: {
      summary,
      parts: [
        { kind: 'text', text: summary, strong: true },
        { kind: 'text', text },
      ],
    },
  };
}
