import ICAL from 'ical.js';
import { messageOf, SetupError } from '../errors.ts';
import { isValidZone } from '../time/due.ts';
import { occurrencesOf, timeOf } from './event-days.ts';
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

  for (const [index, event] of events.entries()) {
    const summary = textOf(event, 'summary');
    const isWorkday = WORKDAY.test(summary) || textOf(event, 'x-apple-special-day') === 'ALTERNATE-WORKDAY';
    const isObservance = marksDaysOff ? !isMarkedOff(event) : /^observance/i.test(textOf(event, 'description'));
    if (textOf(event, 'status').toUpperCase() === 'CANCELLED' || (isObservance && !isWorkday)) continue;

    const label = labelOf(event, index);
    const name = summary.replace(DAY_OFF_MARK, '').replace(DAY_COUNTER, '');
    if (!isWorkday && !name) throw new SetupError(`${label} has no name. Add a line such as SUMMARY:New Year.`);
    const days = occurrencesOf(event, zone, label)
      .filter(([first]) => event.hasProperty('recurrence-id') || !replaced.has(`${textOf(event, 'uid')} ${first}`))
      .flat();
    for (const day of days) {
      if (isWorkday) calendar.workdays.add(day);
      else calendar.holidays.set(day, name);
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
