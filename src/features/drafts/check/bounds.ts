import type { Bound, Figure } from './figures.ts';

/** By the keys of their terms. A word such as "above" is two terms: a direction, and "than". */
const BEFORE: [Bound, RegExp][] = [
  ['≥', /(?:^| )(at least|至 少|起 码|≥|> =)$/],
  ['≤', /(?:^| )(at most|至 多|最 多|≤|< =)$/],
  [
    '>',
    /(?:^| )((?:more|higher|greater|larger|bigger) than|(above|exceed(?:ed)?|[高大多] 于|超 过) \2|over|beyond|>)$/,
  ],
  ['<', /(?:^| )((?:less|lower|fewer|smaller) than|(below|[低小少] 于) \2|under|within|不 [到足]|<)$/],
];
const AFTER: [Bound, RegExp][] = [
  ['≥', /^(or (?:more|higher|greater|above above)|以 上)(?: |$)/],
  ['≤', /^(or (?:less|lower|fewer|below below)|以 [下内])(?: |$)/],
];
const MAX_TERMS = 3;

/** Moves "more than" and its like into the figure beside them, so that they are not read as a comparison of runs. */
export function markBound(terms: { role: string; key: string; figure?: Figure }[], at: number): void {
  const term = terms[at];
  if (!term?.figure) return;
  const sides = [
    { phrases: BEFORE, near: terms.slice(Math.max(0, at - MAX_TERMS), at), isBefore: true },
    { phrases: AFTER, near: terms.slice(at + 1, at + 1 + MAX_TERMS), isBefore: false },
  ];
  for (const { phrases, near, isBefore } of sides) {
    const text = near.map(({ key }) => key).join(' ');
    for (const [bound, pattern] of phrases) {
      const phrase = pattern.exec(text)?.[1];
      if (!phrase) continue;
      let left = phrase.length;
      for (const word of isBefore ? near.toReversed() : near) {
        if (left > 0) word.role = 'filler';
        left -= word.key.length + 1;
      }
      term.figure = { ...term.figure, bound };
      return;
    }
  }
}
