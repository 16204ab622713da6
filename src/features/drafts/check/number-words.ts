import { type Figure, UNIT, type Unit, withUnit } from './figures.ts';

const SMALL = (
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
  'eighteen nineteen'
).split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const DIGITS = new Map<string, number>([
  ...SMALL.map((word, at) => [word, at] as const),
  ...TENS.map((word, at) => [word, 20 + at * 10] as const),
  ...[...'零一二三四五六七八九'].map((word, at) => [word, at] as const),
  ['两', 2],
]);
const SCALES = new Map(
  Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 }).concat(
    Object.entries({ 十: 10, 百: 100, 千: 1e3, 万: 1e4, 亿: 1e8 }),
  ),
);

/** Words that are a figure by themselves. */
const IDIOMS: [words: string, value: number, unit: Unit][] = [
  ['doubl(?:e[ds]?|ing)(?![ -](?:check|click|count|quot|precision|down))|twice|翻了?一?[倍番]|加倍|一倍', 2, 'ratio'],
  ['tripl(?:e[ds]?|ing)|thrice', 3, 'ratio'],
  ['quadrupl(?:e[ds]?|ing)|翻了?两番', 4, 'ratio'],
  ['halv(?:e[ds]?|ing)|减半', 0.5, 'ratio'],
  ['an order of magnitude|一个数量级', 10, 'ratio'],
  ['(?<!(?:first|second|other) )half(?![ -](?:precision|way))|一半', 0.5, 'percent'],
  [
    '(?:dozens|hundreds|thousands|millions|billions|orders) of|(?:one|two|three)[ -](?:third|quarter|fifth|tenth)s?|' +
      '(?<=by )a (?:third|quarter|fifth|tenth)|a (?:third|quarter|fifth|tenth)(?= of| more| less| \\w+er\\b)|' +
      '[二三四五六七八九十]分之[一二三四五六七八九]|[数几上][十百千万亿]+|[数几]倍',
    Number.NaN,
    'plain',
  ],
];
const BY_IDIOM = IDIOMS.map(([words, value, unit]) => ({ pattern: new RegExp(words, 'iy'), value, unit }));

const WORD = `(?:${[...SMALL, ...TENS, 'dozen|hundred|thousand|million|billion'].join('|')})(?=fold|\\b)`;
const ENGLISH = new RegExp(
  `(${WORD}(?:(?:[ -]|(?<=hundred|thousand) and )${WORD}){0,12})(?: point((?: ${WORD}){1,9}))?(?:[ -]?(${UNIT}))?`,
  'iy',
);
const CHINESE = new RegExp(
  `(百分之)?([零一二两三四五六七八九十百千万亿]{1,16})(?:点([零一二三四五六七八九]{1,9})(?![十分刻]))?(?: ?(成(?![功本员为熟])|${UNIT}))?`,
  'y',
);
const MEASURE_WORD = /^[个张台块天次项条名位人份种轮步周卡元年组篇家]/;

/** The figure that is spelt out at this place of the text, if one is. */
export function spelledAt(text: string, at: number): Figure | null {
  const match = (pattern: RegExp): RegExpExecArray | null => Object.assign(pattern, { lastIndex: at }).exec(text);
  for (const { pattern, value, unit } of BY_IDIOM) {
    const [written] = match(pattern) ?? [];
    const endsWord = written && !/^[a-z]{2}$/i.test(text.slice(at + written.length - 1, at + written.length + 1));
    if (endsWord) return { written, value, step: value, unit, sign: 0 };
  }
  const before = text.slice(Math.max(0, at - 7), at);

  const english = match(ENGLISH);
  if (english) {
    const [written, whole = '', fraction = '', unit] = english;
    // "One" and "the two" mostly point at things, and count nothing.
    const isPeriod = /^ (?:day|week|month|year)\b/.test(text.slice(at + 3, at + 10));
    const points = (/^one$/i.test(written) && !isPeriod) || (/^two$/i.test(written) && /\bthe(?:se)? $/i.test(before));
    const words = (part: string): string[] => part.toLowerCase().match(/[a-z]+/g) ?? [];
    return points ? null : withUnit(figureOf(written, words(whole), words(fraction)), unit?.toLowerCase());
  }

  const chinese = match(CHINESE);
  if (!chinese || /(?:[第周这]|星期|礼拜)$/.test(before)) return null;
  const [written, percent, whole = '', fraction = '', unit] = chinese;
  const figure = figureOf(written, [...whole], [...fraction]);
  if (unit === '成') return { ...figure, value: figure.value / 10, step: 0.1, unit: 'percent' };
  // Numerals are also parts of words, such as 十分, 万一 and 一些.
  const after = text.slice(at + written.length, at + written.length + 2).trim();
  const isLong =
    /^[一二两三四五六七八九十].*[十百千万亿]|^十[一二三四五六七八九]/.test(whole) && !/^[月日号点]/.test(after);
  const counts = whole !== '一' && (MEASURE_WORD.test(after) || (/[为是到至]$/.test(before) && !/^\p{L}/u.test(after)));
  return percent || fraction || unit || isLong || counts ? withUnit(figure, percent ? '%' : unit) : null;
}

function figureOf(written: string, whole: string[], fraction: string[]): Figure {
  let [total, group, digit] = [0, 0, 0];
  for (const word of whole) {
    const scale = SCALES.get(word);
    if (!scale) digit += DIGITS.get(word) ?? 0;
    // Chinese groups by 万, so 千 is inside a group, as "hundred" is.
    else if (scale < 1000 || word === '千') [group, digit] = [group + (digit || 1) * scale, 0];
    else [total, group, digit] = [total + (group + digit || 1) * scale, 0, 0];
  }
  const decimals = fraction.map((word) => DIGITS.get(word) ?? 0).join('');
  const value = Number(`${total + group + digit}.${decimals}`);
  const step = decimals ? 10 ** -decimals.length : (SCALES.get(whole.at(-1) ?? '') ?? 1);
  return { written, value, step: step > 100 ? step : Math.min(step, 1), unit: 'plain', sign: 0 };
}
