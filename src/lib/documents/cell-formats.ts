import { DateTime, Duration } from 'luxon';

/** What a number in a workbook stands for. Only its format says so. */
export type NumberKind = 'number' | 'percent' | 'date' | 'time' | 'duration';

/** A file names these formats by number alone. Those from 27 to 36 and 50 to 58 are East Asian. */
const BUILT_IN: [kind: NumberKind, ids: RegExp][] = [
  ['percent', /^(9|10)$/],
  ['time', /^(1[89]|2[01]|3[2-5]|45|47|5[56])$/],
  ['duration', /^46$/],
  ['date', /^(1[4-7]|22|2[7-9]|3[016]|5[0-478])$/],
];
/** Quoted and escaped text, padding, colours, conditions and locales. `[h]` is a count of hours, and stays. */
const DECORATION = /"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|e[+-]/gi;
const MAX_CODE_LENGTH = 255;
const DAY_SECONDS = 86_400;

export function kindOfFormat(id: string, code: string | undefined): NumberKind {
  if (code === undefined) return BUILT_IN.find(([, ids]) => ids.test(id))?.[0] ?? 'number';
  const signs = code.slice(0, MAX_CODE_LENGTH).replace(DECORATION, '');
  if (signs.includes('[')) return 'duration';
  if (/[yd]/i.test(signs)) return 'date';
  if (/[hs]/i.test(signs)) return 'time';
  if (/m/i.test(signs)) return 'date';
  return signs.includes('%') ? 'percent' : 'number';
}

/** The whole stored value, however few digits the cell shows. A date is written with its year first. */
export function numberText(value: number, kind: NumberKind, is1904: boolean): string {
  if (kind === 'percent') return `${digitsOf(value * 100)}%`;
  if (kind === 'number' || value < 0) return digitsOf(value);
  const seconds = Math.round(value * DAY_SECONDS);
  if (kind === 'duration' || seconds < DAY_SECONDS) return Duration.fromObject({ seconds }).toFormat('hh:mm:ss');
  const moment = (is1904 ? DateTime.utc(1904, 1, 1) : DateTime.utc(1899, 12, 30)).plus({ seconds });
  if (!moment.isValid) return digitsOf(value);
  return moment.toFormat(seconds % DAY_SECONDS === 0 ? 'yyyy-MM-dd' : 'yyyy-MM-dd HH:mm:ss');
}

/** A spreadsheet keeps 15 digits. It saves 0.91 as 0.91000000000000003. */
function digitsOf(value: number): string {
  return String(Number(value.toPrecision(15)));
}
