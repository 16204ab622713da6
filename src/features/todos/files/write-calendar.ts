import ICAL from 'ical.js';
import { DateTime } from 'luxon';
import type { PortableTodo, Priority } from '../../../../servers/todos/contract/todo.ts';
import { mapGivingWay } from '../../../lib/async/give-way.ts';
import { addDays, type Due, hasTime, wallClock } from '../../../lib/time/due.ts';
import { timeZoneComponent } from './time-zone.ts';

type ExportedTodo = PortableTodo & { id: string };
/** A property in jCal, the form that ical.js writes from. */
type Property = [name: string, parameters: Record<string, string>, type: string, ...values: unknown[]];

const PRIORITY_NUMBERS: Record<Priority, number> = { high: 1, medium: 5, low: 9 };
const EVENT_LENGTH = 'PT30M';
const ENDING = 'END:VCALENDAR';
const ZONE_YEARS = 20;

// ical.js does not count the space that starts a continued line towards the limit of 75 bytes.
ICAL.foldLength = 74;

/** Most calendar apps show only events, so each open to-do with a date is one. The others, and paused series, are VTODOs. */
export async function writeTodoCalendar(todos: ExportedTodo[], zone: string, now: Date): Promise<Buffer> {
  const header: Property[] = [
    ['version', {}, 'text', '2.0'],
    ['prodid', {}, 'text', '-//Errand//To-dos//EN'],
    ['x-wr-calname', {}, 'unknown', 'Errand'],
  ];
  const calendar = new ICAL.Component(['vcalendar', header, []]);
  const seriesStarts = todos.flatMap(({ due, recurrence }) =>
    due && recurrence && hasTime(due) ? [Date.parse(due)] : [],
  );
  // A calendar must hold at least one component, so an empty list gets the zone too.
  if (seriesStarts.length > 0 || todos.length === 0) {
    const from = seriesStarts.reduce((a, b) => Math.min(a, b), now.getTime());
    calendar.addSubcomponent(
      timeZoneComponent(zone, from, DateTime.fromJSDate(now).plus({ years: ZONE_YEARS }).toMillis()),
    );
  }
  const entries = await mapGivingWay(todos, (todo) => {
    const eventDue = todo.status === 'open' && !todo.paused ? todo.due : null;
    const own = eventDue ? eventProperties(eventDue, todo.recurrence, zone) : taskProperties(todo);
    const entry = new ICAL.Component([eventDue ? 'vevent' : 'vtodo', [...commonProperties(todo, now), ...own], []]);
    return Buffer.from(`${entry.toString()}\r\n`);
  });
  const opening = calendar.toString().slice(0, -ENDING.length);
  return Buffer.concat([Buffer.from(opening), ...entries, Buffer.from(`${ENDING}\r\n`)]);
}

function commonProperties(todo: ExportedTodo, now: Date): Property[] {
  const title = calendarText(todo.title);
  const description = calendarText(todo.description);
  // Few apps show the URL property, so the link is in the description as well.
  const links = new Set([...title.links, ...description.links, ...(todo.link ? [todo.link] : [])]);
  const details = calendarText([description.text, ...links].filter(Boolean).join('\n\n')).text;
  const properties: Property[] = [
    ['uid', {}, 'text', `${todo.id}@errand`],
    ['dtstamp', {}, 'date-time', utcTime(now)],
    ['summary', {}, 'text', title.text],
    ['priority', {}, 'integer', PRIORITY_NUMBERS[todo.priority]],
  ];
  if (details) properties.push(['description', {}, 'text', details]);
  if (todo.tags.length > 0)
    properties.push(['categories', {}, 'text', ...todo.tags.map((tag) => calendarText(tag).text)]);
  if (todo.link && URL.canParse(todo.link)) properties.push(['url', {}, 'uri', new URL(todo.link).href]);
  return properties;
}

function eventProperties(due: Due, recurrence: string | null, zone: string): Property[] {
  return [
    // A rule that starts in UTC would slip by an hour when the clocks change.
    recurrence && hasTime(due)
      ? ['dtstart', { tzid: zone }, 'date-time', wallClock(due, zone)]
      : dueProperty('dtstart', due),
    hasTime(due) ? ['duration', {}, 'duration', EVENT_LENGTH] : dueProperty('dtend', addDays(due, 1)),
    ...(recurrence ? [ruleProperty(withMatchingUntil(recurrence, due, zone))] : []),
    ['transp', {}, 'text', 'TRANSPARENT'],
  ];
}

function taskProperties({ due, status, paused, completedAt }: ExportedTodo): Property[] {
  const closed = status === 'archived' && !completedAt ? 'CANCELLED' : 'COMPLETED';
  const state: Property = ['status', {}, 'text', status === 'open' ? 'NEEDS-ACTION' : closed];
  return due && !paused ? [dueProperty('due', due), state] : [state];
}

function dueProperty(name: string, due: Due): Property {
  return hasTime(due) ? [name, {}, 'date-time', utcTime(new Date(due))] : [name, {}, 'date', due];
}

function ruleProperty(rule: string): Property {
  return ['rrule', {}, 'recur', ICAL.Recur.fromString(rule).toJSON()];
}

function utcTime(time: Date): string {
  return `${time.toISOString().slice(0, 19)}Z`;
}

/** The standard wants UNTIL as a day for a series of days, and in UTC for a series of times. */
function withMatchingUntil(rule: string, due: Due, zone: string): string {
  return rule.replace(/(?<=UNTIL=)[\dTZ]+/, (written) => {
    const until = DateTime.fromISO(written.includes('T') ? written : `${written}T235959`, { zone });
    return (hasTime(due) ? utcTime(until.toJSDate()) : String(until.toISODate())).replace(/[-:]/g, '');
  });
}

const SLACK_TOKEN =
  /<((?:https?:\/\/|mailto:|tel:|[@#][A-Z]|!(?=here|channel|everyone|subteam))[^\s<>|]*)(?:\|([^<>]*))?>/g;

/** Text for a calendar app, which knows no Slack tokens, and the addresses that their labels stood for. */
function calendarText(text: string): { text: string; links: string[] } {
  const links: string[] = [];
  const plain = text.replace(SLACK_TOKEN, (_token: string, target: string, label: string | undefined): string => {
    const sign = /^[@#!]/.exec(target)?.[0].replace('!', '@');
    if (sign) return sign + (label || target.slice(1)).replace(/^[@#]/, '');
    if (label) links.push(target);
    return label || target;
  });
  // iCalendar has no escape for a carriage return or another control character.
  return { text: plain.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, ''), links };
}
