import { isTypoOf } from '../../lib/text/typos.ts';
import type { AliasToken, Pattern } from '../tools/language/alias-pattern.ts';

const MAX_WORDS = 14;
const MOST_LEFT_OUT = 3;
/** These say nothing about what to run. */
const FILLER =
  /^(?:the|a|an|our|my|asap|now|right|away|quickly|quick|immediately|again|just|please|pls|then|urgently|立即|马上|尽快|现在|一下|把)$/;
const CONNECTIVE = /^(?:to|on|in|at|into|onto|for|from|of|with|到|至|在)$/;

/** What a placeholder is known to take. */
export interface SlotHint {
  choices?: string[];
}

export interface NearMatch {
  values: Record<string, string>;
  /** Words of the text that have no place in the pattern. */
  leftOut: string[];
  /** The lower the nearer. */
  cost: number;
  /** Words of the pattern, and listed choices, that the text has. */
  evidence: number;
}

/** Chinese has no spaces, so a text is also cut at the pattern's own words. */
function wordsOf(text: string, { tokens }: Pattern): string[] {
  const chinese = tokens.flatMap((token) =>
    token.kind === 'word' && /\p{Script=Han}/u.test(token.text) ? token.text : [],
  );
  const spaced = chinese
    .reduce((all, word) => all.replaceAll(word, ` ${word} `), text)
    .replace(/\p{Script=Han}+/gu, ' $& ');
  return spaced.split(/[\s,，]+/).filter(Boolean);
}

/**
 * The likeliest way in which a text meant a pattern: with a slip in a word, a word split or joined, another preposition,
 * its parts in another order, or a few words more. Null where it is more likely to mean something else.
 */
export function nearMatch(pattern: Pattern, text: string, hints: Record<string, SlotHint>): NearMatch | null {
  const words = wordsOf(text, pattern);
  const first = words.findIndex((word) => !FILLER.test(word.toLowerCase()));
  if (words.length > MAX_WORDS || first < 0) return null;
  const { tokens } = pattern;
  const best = new Map<string, NearMatch | null>();

  /** The best reading of the words from `at` on, by the tokens from `index` on. */
  function align(index: number, at: number): NearMatch | null {
    const key = `${index}:${at}`;
    if (!best.has(key)) {
      const ways = moves(tokens, index, words, at, hints).flatMap(({ tokensUsed, wordsUsed, ...move }) => {
        // A sentence that does not begin as the pattern does is about something else.
        if (index === 0 && !move.evidence) return [];
        const rest = align(index + tokensUsed, at + wordsUsed);
        return rest ? [joined(move, rest)] : [];
      });
      const isEnd = index === tokens.length && at === words.length;
      best.set(key, isEnd ? joined({}, null) : (ways.sort((a, b) => a.cost - b.cost)[0] ?? null));
    }
    return best.get(key) ?? null;
  }

  const found = align(0, first);
  if (!found) return null;
  const near = withStrayChoices(found, hints);
  const { values, leftOut, evidence } = near;
  const hasWrongChoice = Object.entries(values).some(
    ([name, value]) => hints[name]?.choices?.includes(value) === false,
  );
  const isLikely =
    leftOut.length === 0
      ? !hasWrongChoice || evidence >= 2
      : evidence >= 2 && leftOut.length <= Math.min(MOST_LEFT_OUT, evidence - Number(hasWrongChoice));
  return isLikely ? near : null;
}

type Move = Partial<NearMatch> & { tokensUsed: number; wordsUsed: number };

function moves(
  tokens: AliasToken[],
  index: number,
  words: string[],
  at: number,
  hints: Record<string, SlotHint>,
): Move[] {
  const [token, next] = tokens.slice(index);
  const typed = words[at];
  const word = typed?.toLowerCase();
  const all: Move[] = [];
  if (typed !== undefined && word !== undefined) {
    const isEmpty = FILLER.test(word) || CONNECTIVE.test(word);
    // The later that an extra word stands the likelier it is, so that "api v1.4.2" names api.
    all.push({ tokensUsed: 0, wordsUsed: 1, cost: isEmpty ? 0.2 : 1 - at / 100, leftOut: isEmpty ? [] : [typed] });
    if (token?.kind === 'slot' && token.rest)
      all.push({ tokensUsed: 1, wordsUsed: words.length - at, values: { [token.name]: words.slice(at).join(' ') } });
    else if (token?.kind === 'slot' && !isEmpty) {
      const choices = hints[token.name]?.choices;
      const choice = choices && choiceMeant(word, choices);
      all.push({
        tokensUsed: 1,
        wordsUsed: 1,
        values: { [token.name]: choice ?? typed },
        evidence: choice ? 1 : 0,
        cost: choices && !choice ? 2.4 : 0,
      });
    } else if (token?.kind === 'word') {
      const meant = token.text.toLowerCase();
      const spellings: [string, string, number, number][] = [
        [word, meant, 1, 1],
        [word.replaceAll('-', ''), meant.replaceAll('-', ''), 1, 1],
        ...(at + 1 < words.length
          ? [[word + words[at + 1]?.toLowerCase(), meant.replaceAll('-', ''), 1, 2] as [string, string, number, number]]
          : []),
        ...(next?.kind === 'word'
          ? [[word.replaceAll('-', ''), meant + next.text.toLowerCase(), 2, 1] as [string, string, number, number]]
          : []),
      ];
      for (const [said, wanted, tokensUsed, wordsUsed] of spellings) {
        const isExact = said === wanted;
        if (isExact || (wordsUsed === 1 && isTypoOf(said, wanted)))
          all.push({ tokensUsed, wordsUsed, evidence: 1, cost: isExact ? 0 : 0.5 });
      }
      if (CONNECTIVE.test(meant) && CONNECTIVE.test(word))
        all.push({ tokensUsed: 1, wordsUsed: 1, evidence: 1, cost: 0.3 });
    }
  }
  if (token?.kind === 'slot') all.push({ tokensUsed: 1, wordsUsed: 0, cost: 1.5 });
  if (token?.kind === 'word' && (CONNECTIVE.test(token.text.toLowerCase()) || FILLER.test(token.text.toLowerCase())))
    all.push({ tokensUsed: 1, wordsUsed: 0, cost: 0.6 });
  return all;
}

/** "production" for "prod", and "stagign" for "staging". */
function choiceMeant(word: string, choices: string[]): string | undefined {
  const isLike = (choice: string): boolean =>
    isTypoOf(word, choice) ||
    (Math.min(word.length, choice.length) >= 4 && (choice.startsWith(word) || word.startsWith(choice)));
  const alike = choices.filter((choice) => isLike(choice.toLowerCase()));
  return choices.find((choice) => choice.toLowerCase() === word) ?? (alike.length === 1 ? alike[0] : undefined);
}

/** In "deploy to prod api", a word that was left out is a choice of a placeholder that is still empty. */
function withStrayChoices(near: NearMatch, hints: Record<string, SlotHint>): NearMatch {
  const match = { ...near, values: { ...near.values } };
  for (const [name, { choices = [] }] of Object.entries(hints)) {
    const word = match.leftOut.find((one) => choiceMeant(one.toLowerCase(), choices));
    if (word === undefined || Object.hasOwn(match.values, name)) continue;
    match.values[name] = choiceMeant(word.toLowerCase(), choices) ?? word;
    match.leftOut = match.leftOut.filter((one) => one !== word);
    match.evidence++;
  }
  return match;
}

function joined(
  { values, leftOut = [], cost = 0, evidence = 0 }: Partial<NearMatch>,
  rest: NearMatch | null,
): NearMatch {
  return {
    values: { ...values, ...rest?.values },
    leftOut: [...leftOut, ...(rest?.leftOut ?? [])],
    cost: cost + (rest?.cost ?? 0),
    evidence: evidence + (rest?.evidence ?? 0),
  };
}
