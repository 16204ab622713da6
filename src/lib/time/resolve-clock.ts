import type { Clock, DayPart, Facts } from './facts.ts';

export const HOUR = 3600;
export const DAY = 24 * HOUR;

/** The hour that a part of the day stands for, and the hour at which it is over. */
const PARTS: Record<DayPart, [usual: number, end: number]> = {
  'small hours': [5, 6],
  'early morning': [7, 9],
  morning: [9, 12],
  'late morning': [10, 12],
  noon: [12, 13],
  afternoon: [15, 18],
  evening: [18, 24],
  night: [20, 24],
};

/** A bare hour before this one is in the afternoon. */
const FIRST_MORNING_HOUR = 7;

function hourIn(part: DayPart, { hour, settled }: Clock): number {
  const isLate = part === 'night' || part === 'evening';
  // "Tonight at 1" is after the coming midnight.
  if (isLate && (hour === 12 ? !settled : hour < (part === 'night' ? 5 : 1))) return (hour % 12) + 24;
  if (hour > 12 || hour === 0) return hour;
  if (part === 'noon') return hour < 6 ? hour + 12 : hour;
  if (part === 'afternoon' || isLate) return (hour % 12) + 12;
  return hour === 12 && part === 'small hours' ? 0 : hour;
}

export function settledIn(part: DayPart, clock: Clock): Clock {
  return { ...clock, hour: hourIn(part, clock) % 24, settled: true };
}

export function isPossible({ hour, minute, second = 0 }: Clock): boolean {
  return minute < 60 && second < 60 && (hour < 24 || (hour === 24 && minute === 0));
}

/**
 * The seconds after midnight that a clock may mean, the likelier first. A later one is used only when the first has
 * passed today: at noon, "at 9" is 21:00. `leaning` is what the rest of the text suggests, such as "dinner".
 */
export function readingsOf(clock: Clock, part?: DayPart, leaning?: DayPart): number[] {
  const rest = (clock.minute - (clock.minutesBefore ?? 0)) * 60 + (clock.second ?? 0);
  const hint = part ?? (clock.settled ? undefined : leaning);
  if (hint) return [hourIn(hint, clock) * HOUR + rest];
  if (clock.settled || clock.hour === 12) return [clock.hour * HOUR + rest];
  const hours = clock.hour < FIRST_MORNING_HOUR ? [clock.hour + 12] : [clock.hour, clock.hour + 12];
  return hours.map((hour) => hour * HOUR + rest);
}

/** Empty when the facts give no time of day. */
export function timesOf({ clock, part }: Facts, leaning?: DayPart): number[] {
  if (clock) return readingsOf(clock, part, leaning);
  return part ? [PARTS[part][0] * HOUR] : [];
}

/** "This afternoon", said at 16:10, is the next full hour that is still in it. */
export function laterIn(part: DayPart, seconds: number): number | null {
  const end = PARTS[part][1] * HOUR - 60;
  return seconds < end ? Math.min(end, (Math.floor(seconds / HOUR) + 1) * HOUR) : null;
}

const EVENING_WORDS = /\b(?:dinner|supper|drinks|party|movie|concert|bed|bedtime)\b|晚饭|晚餐|晚宴|睡觉|聚餐/;
const MORNING_WORDS = /\b(?:breakfast|wake|get up|sunrise|morning|to school|stand-?up)\b|早饭|早餐|起床|晨跑|早会|晨会/;

export function leaningOf(text: string): DayPart | undefined {
  const isEvening = EVENING_WORDS.test(text);
  if (isEvening === MORNING_WORDS.test(text)) return undefined;
  return isEvening ? 'afternoon' : 'morning';
}
