import type { Due } from './due.ts';

export interface ReadingContext {
  now: Date;
  /** IANA zone of the person. */
  zone: string;
  /** Such as `en-GB`. Decides day/month order; without it `3/4` is open. */
  locale?: string;
  /** The text answers a message about a to-do, so "done" or "make it Friday" needs no name. */
  followUp?: boolean;
  /** For "next business day". Monday to Friday by default. */
  isWorkingDay?: (day: string) => boolean;
}

/** What a text says about time. */
export interface Timing {
  /** Null when nothing was said, when it is impossible, or when `options` are open. A past date is kept. */
  due: Due | null;
  /** An RRULE without the `RRULE:` prefix. `due` is its first occurrence and gives the time of day. */
  recurrence: string | null;
  /** Readings to choose from, or one to confirm because words of time beside it were not read; otherwise empty. */
  options: Due[];
  /** `unsupported` is a repeat that Errand cannot keep, such as "every 5 seconds". */
  problem: { kind: 'impossible' | 'past' | 'unsupported'; words: string } | null;
  /** Which parts were spoken, so that "make it 3pm" keeps the day and "make it Friday" keeps the time. */
  stated: { day: boolean; time: boolean };
}

export function saysTime({ stated }: Timing): boolean {
  return stated.day || stated.time;
}
