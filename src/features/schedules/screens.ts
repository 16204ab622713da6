import { type Button, type Db, defineWorkflow, type Part, type Screen, type Workflow } from '../../index.ts';
import { aboutSchedule, buttonsFor, scheduleItem, titleOf } from './describe.ts';
import { runsOf, schedulesOf } from './store.ts';
import { localized, messages } from './wording.ts';

/** Two blocks each, well inside a message's 50. */
const PAGE = 15;

export function listScreen(db: Db): Screen {
  return async (reader, params) => {
    const { schedules: t, button } = messages(reader.language);
    const all = await schedulesOf(db, reader.person);
    const lastPage = Math.max(1, Math.ceil(all.length / PAGE)) - 1;
    const page = Math.min(Number(params.page) || 0, lastPage);
    const turn = (label: string, to: number): Button[] =>
      to < 0 || to > lastPage ? [] : [{ label, action: { kind: 'run', name: 'schedules', input: { page: to } } }];
    const { active = [], over = [] } = Object.groupBy(all, ({ status, nextAt }) =>
      nextAt || status === 'paused' ? 'active' : 'over',
    );

    const summary = all.length > 0 ? t.count(all.length) : t.none;
    const parts: Part[] = [{ kind: 'text', text: summary }];
    const shown = [...active, ...over.toReversed()].slice(page * PAGE, (page + 1) * PAGE);
    for (const schedule of shown) {
      const [lastRun] = await runsOf(db, schedule, 1);
      parts.push(scheduleItem(reader, schedule, { lastRun, buttons: buttonsFor(reader, schedule) }));
    }
    parts.push({ kind: 'buttons', buttons: [...turn(button.previous, page - 1), ...turn(button.next, page + 1)] });
    const numbered = Object.fromEntries(shown.map((schedule) => [schedule.number, aboutSchedule(reader, schedule)]));
    const about = { kind: 'list', id: 'schedules', verbs: {}, numbered };
    return { view: { summary, parts }, screen: { name: 'schedules', params: { page } }, about };
  };
}

/** What a receipt becomes once one of its buttons is pressed. */
export function oneScreen(db: Db): Screen {
  return async (reader, params) => {
    const schedule = (await schedulesOf(db, reader.person)).find(({ id }) => id === params.id);
    const parts = schedule ? [scheduleItem(reader, schedule, { buttons: buttonsFor(reader, schedule) })] : [];
    const summary = schedule ? titleOf(schedule) : messages(reader.language).schedules.changed.remove;
    return { view: { summary, parts }, screen: { name: 'schedule', params } };
  };
}

export function list(screen: Screen): Workflow {
  return defineWorkflow<{ page?: number }>({
    name: 'schedules',
    version: 1,
    title: localized((t) => t.schedules.title),
    risk: 'read',
    start: 'read',
    label: localized((t) => t.step.read),
    run: (task, params) => screen(task, params),
  });
}
