import { type Day, dayFrom } from './calendar.ts';
import { DAY_MS } from './wall-clock.ts';

type LunarCalendar = 'chinese' | 'islamic-umalqura';

const formats = new Map<LunarCalendar, Intl.DateTimeFormat>();

function monthAndDay(calendar: LunarCalendar, day: Day): [month: string, day: number] {
  const options = { calendar, month: 'numeric', day: 'numeric', timeZone: 'UTC' } as const;
  const format = formats.get(calendar) ?? new Intl.DateTimeFormat('en', options);
  formats.set(calendar, format);
  const parts = format.formatToParts(day * DAY_MS);
  const field = (name: string): string => parts.find(({ type }) => type === name)?.value ?? '';
  return [field('month'), Number(field('day'))];
}

const LUNATION = 29.530588861;
/** The mean new moon of 6 January 2000, in days since 1970 on Beijing's clock. */
const FIRST_NEW_MOON = 10962.59766 + 8 / 24 - 70 / 86_400;

/** Each term is days of correction, then the multiples of the sun's anomaly, the moon's, and the moon's latitude. */
const CORRECTIONS = [
  [-0.4072, 0, 1, 0],
  [0.17241, 1, 0, 0],
  [0.01608, 0, 2, 0],
  [0.01039, 0, 0, 2],
  [0.00739, -1, 1, 0],
  [-0.00514, 1, 1, 0],
  [0.00208, 2, 0, 0],
  [-0.00111, 0, 1, -2],
  [-0.00057, 0, 1, 2],
  [0.00056, 1, 2, 0],
  [-0.00042, 0, 3, 0],
  [0.00042, 1, 0, 2],
  [0.00038, 1, 0, -2],
  [-0.00024, -1, 2, 0],
] as const;

/**
 * A Chinese month begins on the day of the new moon in Beijing. Intl is a day out when that is close to midnight, as
 * for the New Years of 2027 and 2030, so the day comes from the usual astronomical series, good to a few minutes.
 */
function newMoonNear(day: Day): Day {
  const count = Math.round((day - FIRST_NEW_MOON) / LUNATION);
  const [sun, moon, latitude] = [
    2.5534 + 29.1053567 * count,
    201.5643 + 385.81693528 * count,
    160.7108 + 390.67050284 * count,
  ];
  const terms = CORRECTIONS.map(
    ([days, s, m, l]) => days * Math.sin(((s * sun + m * moon + l * latitude) * Math.PI) / 180),
  );
  return Math.floor(terms.reduce((sum, term) => sum + term, FIRST_NEW_MOON + LUNATION * count));
}

/** Where a lunar date falls in a Gregorian year. Null when that month is too short for it. */
export function lunar(month: number, day: number, calendar: LunarCalendar = 'chinese'): (year: number) => Day | null {
  const startOfMonthWith = (probe: Day): Day => {
    const start = probe - monthAndDay(calendar, probe)[1] + 1;
    return calendar === 'chinese' ? newMoonNear(start) : start;
  };
  return (year) => {
    const [first, end] = [dayFrom(year, 1, 1), dayFrom(year + 1, 1, 1)];
    // Probing the middle of each month keeps clear of the days that Intl may misplace.
    for (let start = startOfMonthWith(first - 30); start < end; start = startOfMonthWith(start + 45)) {
      const found = start + day - 1;
      if (found < first || found >= end || monthAndDay(calendar, start + 15)[0] !== String(month)) continue;
      return day >= 1 && found < startOfMonthWith(start + 45) ? found : null;
    }
    return null;
  };
}
