import {
  type Button,
  type Db,
  defineWorkflow,
  Refusal,
  type Result,
  type StepContext,
  shorten,
  type Workflow,
  when,
} from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { settleTiming } from '../todos/views/timing.ts';
import { messages as todoMessages } from '../todos/wording/index.ts';
import { aboutSchedule, buttonsFor, scheduleItem, titleOf } from './describe.ts';
import type { NewSchedule, Understood } from './language/schedule-or-todo.ts';
import type { Destination } from './language/schedules.ts';
import { MAX_SCHEDULED_LENGTH, MAX_SCHEDULES, type ScheduleSeries } from './schedule.ts';
import { nextRun, seriesFrom } from './series.ts';
import { addSchedule, findSchedule, type ListedSchedule, schedulesOf } from './store.ts';
import { localized, messages } from './wording.ts';

/** A button's value holds 2,000 characters, and JSON may double a text's length. */
const MAX_OFFERED_LENGTH = 600;

type Settled = Understood & { text: string; channel: string | null; series: ScheduleSeries };

export function add(db: Db): Workflow {
  return defineWorkflow<{ understand: NewSchedule; save: Settled }>({
    name: 'schedule.add',
    version: 1,
    title: localized((t) => t.schedules.addTitle),
    risk: 'write',
    start: 'understand',
    states: {
      understand: {
        label: localized((t) => t.step.understand),
        repeatable: true,
        retry: { attempts: 3 },
        async run(task, asked) {
          const t = messages(task.language).schedules;
          if ('problem' in asked)
            throw new Refusal(asked.problem === 'usage' ? t.usage : t.tooLong(MAX_SCHEDULED_LENGTH));
          const { text, workflow, said } = asked;
          if (workflow?.startsWith('schedule')) throw new Refusal(t.nested);
          if (workflow === 'template.run') throw new Refusal(t.templateNotReady);
          const channel = await channelFor(task, asked.to);
          const { due, recurrence } = await settleTiming(task, asked.timing, shorten(decodeSlackText(text), 100));
          if (!due) throw new Refusal(t.usage);
          const series = seriesFrom(due, recurrence, task.person.zone, task.now);
          return { next: 'save', data: { text, workflow, said, channel, series } };
        },
      },
      save: {
        label: localized((t) => t.schedules.saveStep),
        retry: { attempts: 3 },
        async run(task, { text, channel, series, ...understood }) {
          const { id, person, now } = task;
          const t = messages(task.language).schedules;
          const firstAt = nextRun(series, now);
          if (!firstAt) throw new Refusal(todoMessages(task.language).problem.pastDate(when(task, series.start)));
          const others = (await schedulesOf(db, person)).filter((other) => other.id !== id);
          const twin = others.find(
            (other) =>
              other.text === text &&
              other.channel === channel &&
              other.series.rule === series.rule &&
              other.nextAt?.getTime() === firstAt.getTime(),
          );
          if (twin) return { done: receipt(task, t.already, twin, understood) };
          const unfinished = others.filter(({ status, nextAt }) => nextAt || status === 'paused');
          if (unfinished.length >= MAX_SCHEDULES) throw new Refusal(t.tooMany(MAX_SCHEDULES));

          const { workspace } = person;
          const schedule = { id, workspace, person: person.id, text, channel, series, createdAt: now };
          await addSchedule(db, { ...schedule, scopes: task.origin.scopes ?? null }, firstAt);
          const saved = await findSchedule(db, workspace, id);
          if (!saved) throw new Error('The schedule was not saved.');
          return { done: receipt(task, t.added, saved, understood) };
        },
      },
    },
  });
}

/** With no place named, a schedule answers where it was asked for, if Errand can post there. */
async function channelFor({ origin, chat, person, language }: StepContext, to: Destination): Promise<string | null> {
  const t = messages(language);
  if (to.kind === 'unresolved') throw new Refusal(t.reply.unknownName(to.name));
  const here = origin.direct || to.kind === 'direct' ? null : origin.channel;
  const channel = to.kind === 'channel' ? to.id : here;
  if (channel === null) return null;
  if (!(await chat.canPost(channel))) {
    if (to.kind === 'unsaid') return null;
    throw new Refusal(t.schedules.inviteMe(`<#${channel}>`));
  }
  if (await chat.isMember(person.id, channel)) return channel;
  throw new Refusal(t.schedules.notMember(`<#${channel}>`));
}

function receipt(task: StepContext, heading: string, schedule: ListedSchedule, { workflow, said }: Understood): Result {
  const t = messages(task.language).schedules;
  const notes = [
    workflow === null && t.needsModel,
    workflow === 'todo.add' && t.addsTodo,
    schedule.channel && t.privateStaysPrivate,
  ];
  const input = { action: 'remove', id: schedule.id, todo: said };
  const instead: Button[] =
    said && said.length <= MAX_OFFERED_LENGTH
      ? [{ label: t.todoInstead, action: { kind: 'run', name: 'schedule.change', input } }]
      : [];
  return {
    view: {
      summary: `${heading}: ${titleOf(schedule)}`,
      parts: [
        { kind: 'text', text: heading },
        scheduleItem(task, schedule, { buttons: [...buttonsFor(task, schedule), ...instead] }),
        { kind: 'note', text: notes.filter(Boolean).join(' ') },
      ],
    },
    screen: { name: 'schedule', params: { id: schedule.id } },
    // A twin was there before this request, so there is nothing to undo.
    about: aboutSchedule(task, schedule, schedule.id === task.id ? 'remove' : undefined),
  };
}
