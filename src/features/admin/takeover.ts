import {
  defineWorkflow,
  type Part,
  Refusal,
  type Services,
  type StepContext,
  textView,
  type View,
  type Workflow,
} from '../../index.ts';
import { scheduleItem } from '../schedules/describe.ts';
import { MAX_SCHEDULES } from '../schedules/schedule.ts';
import { changeOwner, type ListedSchedule, schedulesOf } from '../schedules/store.ts';
import { readPerson } from './language.ts';
import { localized, messages } from './wording.ts';

/** Only the schedules that the admin was shown are taken. */
interface Handover {
  owner: string;
  ids: string[];
}

interface States {
  find: { text?: string };
  confirm: Handover & { view: View };
  move: Handover;
}

/** `/errand takeover @person` */
export function takeover({ db, access }: Pick<Services, 'db' | 'access'>): Workflow {
  const title = localized((t) => t.access.takeover.title);
  return defineWorkflow<States>({
    name: 'admin.takeover',
    version: 1,
    command: 'takeover',
    title,
    risk: 'write',
    start: 'find',
    states: {
      find: {
        label: localized((t) => t.step.read),
        repeatable: true,
        async run(task, { text = '' }) {
          const t = messages(task.language).access.takeover;
          const owner = readPerson(text);
          if (!owner) throw new Refusal(t.usage);
          if (owner === task.person.id) throw new Refusal(t.own);
          const theirs = await schedulesOf(db, { ...task.person, id: owner });
          if (theirs.length === 0) throw new Refusal(t.none(`<@${owner}>`));
          const own = await schedulesOf(db, task.person);
          if (own.length + theirs.length > MAX_SCHEDULES) throw new Refusal(t.tooMany(theirs.length, MAX_SCHEDULES));
          const view = listing(task, t.ask(`<@${owner}>`, theirs.length), theirs, { kind: 'note', text: t.caution });
          return { next: 'confirm', data: { owner, ids: theirs.map(({ id }) => id), view } };
        },
      },
      confirm: {
        label: title,
        async run(task, { view, ...handover }) {
          const label = messages(task.language).access.takeover.confirm;
          await task.ask({ view, choices: [{ value: 'take', label, style: 'primary' }] });
          return { next: 'move', data: handover, label: title(task.language) };
        },
      },
      move: {
        label: title,
        retry: { attempts: 3 },
        async run(task, { owner, ids }) {
          const t = messages(task.language).access.takeover;
          const shownOf = async (id: string): Promise<ListedSchedule[]> =>
            (await schedulesOf(db, { ...task.person, id })).filter((schedule) => ids.includes(schedule.id));
          for (const { id } of await shownOf(owner)) await changeOwner(db, id, task.person);
          const taken = await shownOf(task.person.id);
          if (taken.length === 0) throw new Refusal(t.none(`<@${owner}>`));
          const former = await access.identify({ workspace: task.person.workspace, person: owner });
          const told = messages(former.language).access.takeover.told(`<@${task.person.id}>`, taken.length);
          if (former.rights) task.tell(owner, textView(told));
          return { done: { view: listing(task, t.done(`<@${owner}>`, taken.length), taken) } };
        },
      },
    },
  });
}

function listing(task: StepContext, heading: string, schedules: ListedSchedule[], ...more: Part[]): View {
  const items = schedules.map((schedule) => scheduleItem(task, schedule));
  return { summary: heading, parts: [{ kind: 'text', text: heading, strong: true }, ...items, ...more] };
}
