import { CHINESE_NUMBER } from '../../text/numbers.ts';
import { anyOf, part } from '../../text/pattern.ts';
import type { DayPart } from '../facts.ts';

export const WEEK = part`周|星期|礼拜`;
export const WEEKDAY_DIGIT = '[一二三四五六日天1-7]';
/** A number that is not the weekday of 周一十点. */
export const NUMBER = part`(?!(?<=${WEEK})[一二三四五六])${CHINESE_NUMBER}`;
export const WHICH = part`下{1,3}|上{1,3}|这|本`;

export function weekdayNumber(digit: string): number {
  return Number(digit) || '一二三四五六'.indexOf(digit) + 1 || 7;
}

/** 下 is one ahead, 下下 two, 上 one back. */
export function stepsOf(which: string): number {
  if (which.startsWith('下')) return which.length;
  return which.startsWith('上') ? -which.length : 0;
}

export const WHICH_YEAR = part`大[前后]|[今本明来后去前]`;
const YEARS: Record<string, number> = { 明: 1, 来: 1, 后: 2, 大后: 3, 去: -1, 前: -2, 大前: -3 };

export function yearsAheadOf(which: string): number {
  return YEARS[which] ?? 0;
}

const DAY_PARTS: [DayPart, string][] = [
  ['small hours', '凌晨 半夜 午夜'],
  ['early morning', '清晨 清早 一大早 大清早 黎明 拂晓'],
  ['morning', '上午 早上 早晨 早间 一早 朝早 早'],
  ['noon', '中午 正午 午间'],
  ['afternoon', '下午 午后 晏昼'],
  ['evening', '傍晚 黄昏'],
  ['night', '晚上 晚间 夜里 夜间 夜晚 深夜 晚 夜'],
];

export const DAY_PART = anyOf(DAY_PARTS.map(([, words]) => words).join(' '));

export function dayPartOf(word: string): DayPart | undefined {
  return DAY_PARTS.find(([, words]) => words.split(' ').includes(word))?.[0];
}
