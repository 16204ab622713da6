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
/** 31 December 9999. */
const LAST_DAY = 2_958_465;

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
  if (kind === 'number' || value < 0 || value > LAST_DAY) return digitsOf(value);
  const seconds = Math.round(value * DAY_SECONDS);
  const moment = new Date((is1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30)) + seconds * 1000).toISOString();
  if (kind === 'duration' || seconds < DAY_SECONDS)
    return String(Math.floor(seconds / 3600)).padStart(2, '0') + moment.slice(-11, -5);
  return seconds % DAY_SECONDS === 0 ? moment.slice(0, -14) : moment.slice(0, -5).replace('T', ' ');
}

/** A spreadsheet keeps 15 digits. It saves 0.91 as 0.91000000000000003. */
function digitsOf(value: number): string {
  return String(Number(value.toPrecision(15)));
}
