import { areSameDays, type RepeatRule, spokenMonthDays, untilDay, WEEKEND, WORKING_WEEK } from './rule.ts';

const UNITS = { HOURLY: 'hour', DAILY: 'day', WEEKLY: 'week', MONTHLY: 'month', YEARLY: 'year' };
const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const PLACES = ['first', 'second', 'third', 'fourth', 'fifth'];

function listed(items: string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');
}

function ordinal(number: number): string {
  const isTeen = Math.floor(number / 10) % 10 === 1;
  return `${number}${(!isTeen && ['th', 'st', 'nd', 'rd'][number % 10]) || 'th'}`;
}

function place(nth: number): string {
  if (nth < 0) return nth === -1 ? 'last' : `${place(-nth)} to last`;
  return PLACES[nth - 1] ?? ordinal(nth);
}

function weekdays({ days = [], positions }: RepeatRule): string {
  const named = days.map(({ weekday, nth }) => `${nth ? `the ${place(nth)} ` : ''}${WEEKDAYS[weekday - 1]}`);
  const isWorkingWeek = areSameDays(days, WORKING_WEEK);
  if (positions) return `the ${listed(positions.map(place))} ${isWorkingWeek ? 'weekday' : named.join(' or ')}`;
  return isWorkingWeek ? 'weekdays' : listed(named);
}

function pattern(rule: RepeatRule): string {
  const { frequency, interval = 1, days } = rule;
  const every = ['every', 'every other'][interval - 1];
  const isByWeek = frequency === 'WEEKLY' || (frequency === 'DAILY' && interval === 1);
  if (days && isByWeek && !rule.positions && !rule.monthDays && every) {
    if (areSameDays(days, WEEKEND)) return `${every} weekend`;
    if (!areSameDays(days, WORKING_WEEK)) return `${every} ${weekdays(rule)}`;
    if (interval === 1) return 'every weekday';
  }
  const period = every ? `${every} ${UNITS[frequency]}` : `every ${interval} ${UNITS[frequency]}s`;
  const monthDays = spokenMonthDays(rule).map((day) => (day < 0 ? `${place(day)} day` : ordinal(day)));
  const on = [days && weekdays(rule), monthDays.length > 0 && `the ${listed(monthDays)}`].filter(Boolean);
  return on.length > 0 ? `${period} on ${on.join(' ')}` : period;
}

export function describeInEnglish(rule: RepeatRule): string {
  const months = listed(rule.months?.map((month) => MONTHS[month - 1] ?? '') ?? []);
  const namesDays = rule.frequency === 'YEARLY' && (rule.days || rule.monthDays);
  return [
    pattern(rule),
    months && ` ${namesDays ? 'of' : 'in'} ${months}`,
    rule.hours && rule.hours.length > 1 && `, ${rule.hours.length} times a day`,
    rule.count && (rule.count === 1 ? ', once' : `, ${rule.count} times`),
    rule.until && ` until ${untilDay(rule.until)}`,
  ]
    .filter(Boolean)
    .join('');
}
