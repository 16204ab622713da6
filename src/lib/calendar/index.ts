export { loadCalendar, MAX_CALENDAR_BYTES } from './load-calendar.ts';
export { type DayOff, WEEKENDS_ONLY, type WorkCalendar } from './work-calendar.ts';
