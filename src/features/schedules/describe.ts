import {
  allMean,
  type Button,
  DOT,
  type Part,
  type Reader,
  type Start,
  shorten,
  type Thing,
  when,
} from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { describeRecurrence } from '../../lib/time/recurrence.ts';
import { parseRule } from '../../lib/time/repeat/rule.ts';
import type { ScheduleChange } from './language/schedules.ts';
import type { Schedule, ScheduleRun } from './schedule.ts';
import type { ListedSchedule } from './store.ts';
import { messages } from './wording.ts';

export function titleOf({ text }: Schedule): string {
  return shorten(decodeSlackText(text).replace(/\s+/g, ' '), 300);
}

export function scheduleItem(
  reader: Reader,
  schedule: ListedSchedule,
  extra: { lastRun?: ScheduleRun; buttons?: Button[] } = {},
): Part {
  const t = messages(reader.language).schedules;
  const { number, channel, status, nextAt } = schedule;
  const facts = [
    `#${number}`,
    describeSeries(reader, schedule),
    channel ? t.inChannel(`<#${channel}>`) : t.inDirect,
    status === 'paused' && t.isPaused,
    status === 'active' && (nextAt ? t.next(when(reader, nextAt.toISOString())) : t.isOver),
    extra.lastRun && t.last(describeRun(reader, extra.lastRun)),
  ];
  return { kind: 'item', title: titleOf(schedule), detail: facts.filter(Boolean).join(DOT), buttons: extra.buttons };
}

export function buttonsFor(reader: Reader, { id, status, nextAt }: ListedSchedule): Button[] {
  const { schedules: t, button } = messages(reader.language);
  const change = (label: string, action: ScheduleChange['action']): Button => ({
    label,
    action: { kind: 'run', name: 'schedule.change', input: { action, id }, ...(action === 'runs' && { apart: true }) },
  });
  return [
    ...(status === 'paused' ? [change(button.resume, 'resume')] : []),
    ...(nextAt ? [change(t.pause, 'pause')] : []),
    change(t.runs, 'runs'),
    { ...change(button.delete, 'remove'), style: 'danger' },
  ];
}

/** `undo` is what reverses the change that the message reports. */
export function aboutSchedule(reader: Reader, schedule: ListedSchedule, undo?: ScheduleChange['action']): Thing {
  const { id, number } = schedule;
  const change = (action: ScheduleChange['action']): Start => ({ workflow: 'schedule.change', input: { action, id } });
  const verbs = {
    ...allMean(['delete', 'cancel'], change('remove')),
    ...allMean(['pause', 'stop'], change('pause')),
    resume: change('resume'),
    ...(undo && allMean(['undo', 'revert', 'withdraw'], change(undo))),
  };
  const name = messages(reader.language).schedules.named(number, titleOf(schedule));
  const thing = { kind: 'schedule', id, name, verbs };
  return { ...thing, numbered: { [number]: thing } };
}

export function describeRun(reader: Reader, { dueAt, timer, status, cause }: ScheduleRun): string {
  const { schedules: t, task } = messages(reader.language);
  // A run that ends with nothing to say has its timer marked as skipped.
  const outcome = status === null ? t.missed : timer === 'skipped' ? t.nothingToReport : task.status[status];
  const unsent = (timer === 'delayed' || timer === 'undelivered') && t.delivery[timer];
  const remarks = [timer === 'late' && t.late, unsent, cause && shorten(cause.replace(/\s+/g, ' '), 120)].filter(
    Boolean,
  );
  return `${when(reader, dueAt.toISOString())} ${outcome}${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}`;
}

function describeSeries(reader: Reader, { series: { rule, start, zone } }: Schedule): string {
  const t = messages(reader.language).schedules;
  if (rule === null) return `${t.once(when(reader, start))} (${zone})`;
  const { frequency, hours } = parseRule(rule) ?? {};
  const clocks = (hours ?? [start.slice(11, 13)]).map((hour) => String(hour).padStart(2, '0') + start.slice(13, 16));
  const repeat = describeRecurrence(rule, reader.language);
  return `${frequency === 'HOURLY' ? repeat : t.repeatAt(repeat, clocks.join(', '))} (${zone})`;
}
