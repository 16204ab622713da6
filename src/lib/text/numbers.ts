import { anyOf, part } from './pattern.ts';

function numbered(words: string, first: number, step = 1): [string, number][] {
  return words.split(/\s+/).map((word, index) => [word, first + index * step]);
}

const ONES = numbered('one two three four five six seven eight nine', 1);
const TEENS = numbered('ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen', 10);
const TENS = numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10);
const FIRSTS = numbered('first second third fourth fifth sixth seventh eighth ninth', 1);
const LATER = numbered(
  'tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth',
  10,
);
const VALUES = new Map([...ONES, ...TEENS, ...TENS, ...FIRSTS, ...LATER, ['thirtieth', 30]]);

const wordsOf = (entries: [string, number][]): string => anyOf(entries.map(([word]) => word));

export const DIGIT_WORD = wordsOf(ONES);
export const TWO_DIGIT_WORD = part`${wordsOf(TENS)}(?:[ -]${DIGIT_WORD}\b)?|${wordsOf(TEENS)}`;
export const NUMBER_WORD = part`${TWO_DIGIT_WORD}|${DIGIT_WORD}`;
const ORDINAL_WORD = part`(?:twenty[ -]?|thirty[ -]?)?${wordsOf(FIRSTS)}|${wordsOf(LATER)}|thirtieth`;
export const ORDINAL = part`\d{1,2}(?:st|nd|rd|th)|${ORDINAL_WORD}`;
export const CHINESE_NUMBER = part`\d{1,4}|[零〇一二两三四五六七八九十廿卅百]{1,5}`;

/** "21", "21st", "twenty-one" or "twenty first". Words that are no numbers, such as the "oh" of "oh five", add nothing. */
export function englishNumber(words: string): number {
  if (/^\d/.test(words)) return Number.parseFloat(words);
  return words.split(/[ -]|(?<=ty)(?=[a-z])/).reduce((sum, word) => sum + (VALUES.get(word) ?? 0), 0);
}

/** "25", "二十五", "廿五", "一百二十", or digit by digit as in "二〇二七" and "零五". */
export function chineseNumber(words: string): number {
  if (/^\d/.test(words)) return Number.parseFloat(words);
  let total = 0;
  let digits = 0;
  for (const character of words.replace('廿', '二十').replace('卅', '三十').replace('两', '二')) {
    const scale = { 十: 10, 百: 100, 千: 1000 }[character];
    if (scale) total += (digits || 1) * scale;
    digits = scale ? 0 : digits * 10 + '一二三四五六七八九'.indexOf(character) + 1;
  }
  return total + digits;
}

export const figure = (count: number): string => count.toLocaleString('en-US');
