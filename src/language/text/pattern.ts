/**
 * A piece of a regular expression, grouped so that it can stand anywhere in another. A line break and the indent after
 * it are layout; every other space counts. Folded text has no runs of spaces, so no pattern needs `\s*`.
 */
export function part(strings: TemplateStringsArray, ...parts: string[]): string {
  return `(?:${String.raw(strings, ...parts).replace(/\n */g, '')})`;
}

export function pattern(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(part(strings, ...parts));
}

/** Any of the words, which are separated by white space; `_` is a space inside one. Longer ones are tried first. */
export function anyOf(words: string | Iterable<string>): string {
  const list = typeof words === 'string' ? words.trim().split(/\s+/) : [...words];
  const longestFirst = list.sort((a, b) => b.length - a.length);
  return `(?:${longestFirst.join('|').replaceAll('_', ' ')})`;
}

export type Groups = Partial<Record<string, string>>;

export const HAN = String.raw`[\u3400-\u9fff]`;
export const HAS_HAN = new RegExp(HAN);
