/** A holiday's name is empty if its feed gave none. */
export type DayOff = { reason: 'weekend' } | { reason: 'holiday'; name: string };

export interface WorkCalendar {
  /** `day` is `YYYY-MM-DD`. Null for a working day. */
  dayOff(day: string): DayOff | null;
}

/** What a calendar file says, whatever its format. */
export interface CalendarDays {
  /** Monday is 1 and Sunday is 7. */
  weekend: number[];
  /** Names by day. */
  holidays: Map<string, string>;
  workdays: Set<string>;
}

export function ordinaryDays(): CalendarDays {
  return { weekend: [6, 7], holidays: new Map(), workdays: new Set() };
}

export function calendarOf({ weekend, holidays, workdays }: CalendarDays): WorkCalendar {
  return {
    dayOff(day: string): DayOff | null {
      if (workdays.has(day)) return null;
      const name = holidays.get(day);
      if (name !== undefined) return { reason: 'holiday', name };
      return weekend.includes(new Date(day).getUTCDay() || 7) ? { reason: 'weekend' } : null;
    },
  };
}

export const WEEKENDS_ONLY: WorkCalendar = calendarOf(ordinaryDays());
