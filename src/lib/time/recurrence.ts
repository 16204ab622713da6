import { RRuleTemporal } from 'rrule-temporal';
import type { Language } from '../text/language.ts';
import { type Due, inZone } from './due.ts';
import { parseRule, untilDay, withoutParts } from './repeat/rule.ts';
import { describeInEnglish } from './repeat/wording-en.ts';
import { describeInChinese } from './repeat/wording-zh.ts';
import { DAY_MS, dueAt, formatWallTime, HOUR_MS, instantOf, type WallTime, wallTimeAt } from './wall-clock.ts';

export interface Series {
  /** An RRULE without the `RRULE:` prefix. */
  rule: string;
  /** Local `YYYY-MM-DD` or `YYYY-MM-DDTHH:mm:ss`. */
  start: string;
  zone: string;
}

/** Periods searched before a rule counts as never occurring. It covers a daily search for 29 February. */
const MAX_PERIODS = 3000;
/** No daylight-saving change moves a clock further. */
const CLOCK_CHANGE_MS = 2 * HOUR_MS;

/** A series on a clock with no zone, which is how it keeps its wall-clock time when the offset changes. */
interface WallSeries {
  step(direction: 'next' | 'previous', from: WallTime): WallTime | null;
  end: WallTime;
}

function onTheWall({ rule, start, zone }: Series): WallSeries | null {
  const parsed = parseRule(rule);
  if (!parsed) return null;
  const first = `${start}T00:00:00`.slice(0, 19).replace(/[-:]/g, '');
  const dates = new RRuleTemporal({
    rruleString: `DTSTART;TZID=UTC:${first}\nRRULE:${withoutParts(rule, 'UNTIL')}`,
    maxIterations: MAX_PERIODS,
  });
  return {
    end: parsed.until ? endOf(parsed.until, zone) : Number.POSITIVE_INFINITY,
    step(direction, from) {
      try {
        return dates[direction](new Date(from))?.epochMilliseconds ?? null;
      } catch (error) {
        // The library reports a search that ran out only by this message.
        if (error instanceof Error && error.message.startsWith('Maximum')) return null;
        throw error;
      }
    },
  };
}

function endOf(until: string, zone: string): WallTime {
  const time = until.slice(9, 15).replace(/(\d\d)(\d\d)/, '$1:$2:') || '23:59:59';
  const written = Date.parse(`${untilDay(until)}T${time}Z`);
  return until.endsWith('Z') ? wallTimeAt(written, zone) : written;
}

function isDateOnly(series: Series): boolean {
  return series.start.length === 10;
}

function startOfNextDay(wall: WallTime): WallTime {
  return (Math.floor(wall / DAY_MS) + 1) * DAY_MS;
}

/** The first occurrence strictly after a moment. A date counts as the start of its local day. */
export function nextOccurrence(series: Series, after: Date): Due | null {
  const dates = onTheWall(series);
  if (!dates) return null;
  const now = wallTimeAt(after.getTime(), series.zone);
  // A skipped 02:30 happens at 03:30, so it can still lie ahead when the clock has passed it.
  let wall = dates.step('next', isDateOnly(series) ? startOfNextDay(now) - 1 : now - CLOCK_CHANGE_MS);
  for (; wall !== null && wall <= dates.end; wall = dates.step('next', wall)) {
    if (isDateOnly(series)) return formatWallTime(wall).slice(0, 10);
    const instant = instantOf(wall, series.zone);
    if (instant > after.getTime()) return dueAt(instant, series.zone);
  }
  return null;
}

/** The last occurrence at or before a moment. */
export function latestOccurrence(series: Series, atOrBefore: Date): Due | null {
  const dates = onTheWall(series);
  if (!dates) return null;
  const now = wallTimeAt(atOrBefore.getTime(), series.zone);
  const from = isDateOnly(series) ? startOfNextDay(now) : now + CLOCK_CHANGE_MS;
  let wall = dates.step('previous', Math.min(from, dates.end + 1));
  for (; wall !== null; wall = dates.step('previous', wall)) {
    if (isDateOnly(series)) return formatWallTime(wall).slice(0, 10);
    const instant = instantOf(wall, series.zone);
    if (instant <= atOrBefore.getTime()) return dueAt(instant, series.zone);
  }
  return null;
}

/** Whether the text is an RRULE that Errand can keep: well formed, and no more often than hourly. */
export function isValidRule(rule: string): boolean {
  return parseRule(rule) !== null;
}

/** The rule for a series that starts afresh at one of its occurrences: it must not get back those that it has used. */
export function countedFrom(series: Series, from: Date): string {
  return series.rule.replace(/\bCOUNT=(\d+)/, (_part, count: string) => {
    // Without its count, each occurrence is found in one step.
    const endless = { ...series, rule: withoutParts(series.rule, 'COUNT') };
    let left = Number(count);
    let next = nextOccurrence(endless, new Date(inZone(series.start, series.zone).toMillis() - 1));
    for (; next !== null && left > 1 && inZone(next, series.zone).toJSDate() < from; left--)
      next = nextOccurrence(endless, inZone(next, series.zone).toJSDate());
    return `COUNT=${left}`;
  });
}

/** The rule ending on a local day, `YYYY-MM-DD`, in place of any end that it had. */
export function withUntil(rule: string, lastDay: string): string {
  return `${withoutParts(rule, 'UNTIL', 'COUNT')};UNTIL=${lastDay.replaceAll('-', '')}`;
}

/** "every weekday", "每周一": the rule without its time of day. */
export function describeRecurrence(rule: string, language: Language): string {
  const parsed = parseRule(rule);
  if (!parsed) return rule;
  return language === 'zh' ? describeInChinese(parsed) : describeInEnglish(parsed);
}
