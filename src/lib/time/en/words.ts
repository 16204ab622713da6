import { NUMBER_WORD } from '../../text/numbers.ts';
import { anyOf, part } from '../../text/pattern.ts';
import type { DayPart } from '../facts.ts';

export const FULL_WEEKDAY = anyOf(`
  monday tuesday wednesday thursday friday saturday sunday
  tuseday tusday wensday wednsday wendesday wendsday wedensday wednseday thrusday thurday thursay saterday satuday
`);
export const WEEKDAY = part`${FULL_WEEKDAY}|${anyOf('mon tue tues wed weds thu thur thurs fri sat sun')}`;

export const MISSPELT_MONTH = anyOf('janurary janaury febuary feburary febr septmber novemeber decemeber');
const SPELT_MONTH = anyOf(`
  january february march april may june july august september october november december
  jan feb mar apr jun jul aug sep sept oct nov dec
`);
export const MONTH = part`${SPELT_MONTH}|${MISSPELT_MONTH}`;

export const TOMORROW = part`tomm?orr?ow|tomorow|tmrw?|tmw|tomoz|tomm?orr?o|tomm?arr?ow|tomrw|2morr?ow?`;
export const YEAR = part`(?:19|20|21)\d\d`;
export const SPOKEN_YEAR = part`(?:two thousand(?: and)?|(?:twenty|nineteen)(?: oh)?) ${NUMBER_WORD}|two thousand`;

/** Monday is 1. */
export function weekdayNumber(word: string): number {
  return ['mo', 'tu', 'we', 'th', 'fr', 'sa', 'su'].indexOf(word.slice(0, 2)) + 1;
}

export function monthNumber(word: string): number {
  return 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ').indexOf(word.slice(0, 3)) + 1;
}

export const DAY_PART = part`(?:(?:early|late|mid(?![ -]?n))[ -]?)?(?:morn(?:ing)?|afternoon|arvo|evening|night|nite)`;

export function dayPartOf(words: string): DayPart {
  if (/^(?:mid|late).?morn/.test(words)) return 'late morning';
  if (words.includes('morn')) return words.startsWith('early') ? 'early morning' : 'morning';
  if (/afternoon|arvo/.test(words)) return 'afternoon';
  return words.includes('evening') ? 'evening' : 'night';
}

/** How far "this", "next" and "last" move a week, month or year. */
export const WHICH = part`this|current|next|nxt|following|coming|upcoming|last|previous|past`;

export function stepsOf(which = 'this'): number {
  if (/ne?xt|following|coming/.test(which)) return 1;
  return /last|previous|past/.test(which) ? -1 : 0;
}
