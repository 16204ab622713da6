import { parseAllDocuments } from 'yaml';
import { messageOf, SetupError } from '../errors.ts';
import { isRecord } from '../record.ts';
import { type Entry, fieldsOf, listOf, readEntries } from './entries.ts';
import { type CalendarDays, ordinaryDays } from './work-calendar.ts';

const SECTIONS = ['holidays', 'workdays', 'weekend', 'days', 'name', 'year', 'papers'];
const WEEKDAYS = [
  /^(mon(day)?|(周|週|星期)一|1)$/,
  /^(tue(s|sday)?|(周|週|星期)二|2)$/,
  /^(wed(nesday)?|(周|週|星期)三|3)$/,
  /^(thu(rs|rsday)?|(周|週|星期)四|4)$/,
  /^(fri(day)?|(周|週|星期)五|5)$/,
  /^(sat(urday)?|(周|週|星期)六|6)$/,
  /^(sun(day)?|(周|週|星期)[日天]|[07])$/,
];

/** Reads Errand's own layout and holiday-cn's, as YAML or JSON. */
export function readYamlCalendar(text: string): CalendarDays {
  const calendar = ordinaryDays();
  // holiday-cn has a file a year, so several may be joined in a list or as YAML documents.
  for (const document of parseDocuments(text).flatMap(listOf)) {
    if (!isRecord(document)) {
      throw new SetupError(
        'it is not a calendar. List the days under "holidays:" and "workdays:", or use an .ics file.',
      );
    }
    const sections = fieldsOf(document, SECTIONS, 'the top level');
    if (sections.has('weekend')) calendar.weekend = readWeekend(sections.get('weekend'));
    for (const entry of readEntries('holidays', sections.get('holidays'))) addHoliday(calendar, entry);
    for (const entry of readEntries('workdays', sections.get('workdays'))) addWorkdays(calendar, entry);
    for (const entry of readEntries('days', sections.get('days'), ['isOffDay'])) {
      (isOffDay(entry) ? addHoliday : addWorkdays)(calendar, entry);
    }
  }
  return calendar;
}

function parseDocuments(text: string): unknown[] {
  // Text pasted from a web page has no-break spaces, and people comment JSON with two slashes.
  const source = text.replace(/[\u00a0\u3000]/g, ' ').replace(/^([ \t]*)\/\//gm, '$1#');
  try {
    return parseAllDocuments(source, { merge: true }).map((document): unknown => {
      if (document.errors[0]) throw document.errors[0];
      return document.toJS();
    });
  } catch (error) {
    const cause = messageOf(error).split(/:?\n/)[0];
    throw new SetupError(`it is not valid YAML or JSON: ${cause}. Check the indentation, quotes and commas there.`);
  }
}

function addHoliday(calendar: CalendarDays, { label, name, days }: Entry): void {
  if (!name) throw new SetupError(`${label} has no name. Write it as {name: New Year, date: ${days[0]}}.`);
  for (const day of days) calendar.holidays.set(day, name);
}

function addWorkdays(calendar: CalendarDays, { days }: Entry): void {
  for (const day of days) calendar.workdays.add(day);
}

function isOffDay({ label, fields }: Entry): boolean {
  const value = String(fields.get('isOffDay')).trim().toLowerCase();
  if (value === 'true' || value === 'false') return value === 'true';
  throw new SetupError(`${label} does not say whether it is a day off. Set "isOffDay" to true or false.`);
}

function readWeekend(value: unknown): number[] {
  const names = listOf(value).flatMap((item) => String(item).match(/[^\s,，、]+/g) ?? []);
  const weekend = names.map((name) => {
    const index = WEEKDAYS.findIndex((weekday) => weekday.test(name.toLowerCase()));
    if (index < 0) throw new SetupError(`weekend: "${name}" is not a day of the week. Write it as [saturday, sunday].`);
    return index + 1;
  });
  if (new Set(weekend).size === 7)
    throw new SetupError('weekend names all seven days. Leave at least one working day.');
  return weekend;
}
