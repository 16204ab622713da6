import ICAL from 'ical.js';
import { messageOf, SetupError } from '../errors.ts';
import { isValidZone } from '../time/due.ts';
import { occurrencesOf, timeOf } from './event-days.ts';
import { isObservance } from './observances.ts';
import { type CalendarDays, ordinaryDays } from './work-calendar.ts';

const WORKDAY = /[补補]班|(?<!不用?)上班|[(（[【]班[)）\]】]|^班(\s|$)|(?<!non[- ]?)work(ing)? ?day/i;
const DAY_OFF_MARK = /\s*[(（[【]休[)）\]】]\s*/;
const DAY_COUNTER = /\s*第\d+天(\/共\d+天)?$/;

export function readIcsCalendar(text: string): CalendarDays {
  const calendar = ordinaryDays();
  for (const feed of parseFeeds(text)) addFeed(calendar, feed);
  return calendar;
}

function parseFeeds(text: string): ICAL.Component[] {
  // Feeds often leave out VALUE=DATE, without which ical.js takes a day for a broken time.
  const repaired = text
    .trim()
    .replace(/^(BEGIN|END)(:\w+)[ \t]+$/gim, '$1$2')
    .replace(/^(DTSTART|DTEND|EXDATE|RDATE|RECURRENCE-ID):(?=\d{8}(,|\s*$))/gim, '$1;VALUE=DATE:');
  try {
    const parsed: unknown[] = ICAL.parse(repaired);
    const feeds = typeof parsed[0] === 'string' ? [parsed] : (parsed as unknown[][]);
    return feeds.map((feed) => new ICAL.Component(feed));
  } catch (error) {
    throw new SetupError(`it is not valid iCalendar: ${messageOf(error)}. Correct that, or download it again.`);
  }
}

function addFeed(calendar: CalendarDays, feed: ICAL.Component): void {
  const events = feed.getAllSubcomponents('vevent');
  const feedZone = textOf(feed, 'x-wr-timezone');
  const zone = isValidZone(feedZone) ? feedZone : 'utc';
  // A feed that marks its days off also lists solar terms and festivals on which people work.
  const marksDaysOff = events.some(isMarkedOff);
  const replaced = new Set(
    events.map((event, index) => {
      const original = timeOf(event, 'recurrence-id', zone, labelOf(event, index));
      return original && `${textOf(event, 'uid')} ${original.toISODate()}`;
    }),
  );

  // A moved occurrence and its series share a UID, and an app may write the name and the kind on only one of them.
  const namedByUid = new Map(events.filter((it) => textOf(it, 'summary')).map((it) => [textOf(it, 'uid'), it]));
  namedByUid.delete('');

  for (const [index, event] of events.entries()) {
    const named = textOf(event, 'summary') ? event : (namedByUid.get(textOf(event, 'uid')) ?? event);
    const summary = textOf(named, 'summary');
    const isWorkday = WORKDAY.test(summary) || textOf(named, 'x-apple-special-day') === 'ALTERNATE-WORKDAY';
    const categories = named.getAllProperties('categories').flatMap((it) => it.getValues().map(String));
    const isWorked = marksDaysOff
      ? !isMarkedOff(named)
      : isObservance(summary, textOf(named, 'description'), categories);
    if (textOf(event, 'status').toUpperCase() === 'CANCELLED' || (isWorked && !isWorkday)) continue;
    // Thunderbird makes up a series for occurrences that it has without one.
    if (event.hasProperty('x-moz-faked-master')) continue;

    const label = labelOf(event, index);
    const name = summary.replace(DAY_OFF_MARK, '').replace(DAY_COUNTER, '');
    const days = occurrencesOf(event, zone, label)
      .filter(([first]) => event.hasProperty('recurrence-id') || !replaced.has(`${textOf(event, 'uid')} ${first}`))
      .flat();
    for (const day of days) {
      if (isWorkday) calendar.workdays.add(day);
      else if (name || !calendar.holidays.has(day)) calendar.holidays.set(day, name);
    }
  }
}

function isMarkedOff(event: ICAL.Component): boolean {
  return DAY_OFF_MARK.test(textOf(event, 'summary')) || textOf(event, 'x-apple-special-day') === 'WORK-HOLIDAY';
}

function labelOf(event: ICAL.Component, index: number): string {
  const summary = textOf(event, 'summary');
  return summary ? `event ${index + 1} (${summary})` : `event ${index + 1}`;
}

function textOf(component: ICAL.Component, property: string): string {
  return String(component.getFirstPropertyValue(property) ?? '').trim();
}
