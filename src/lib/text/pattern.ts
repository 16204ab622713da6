import { setFlagsFromString } from 'node:v8';
import { giveWay } from '../async/give-way.ts';

/**
 * A piece of a regular expression, grouped so that it can stand anywhere in another. A line break and the indent after
 * it are layout; every other space counts. Folded text has no runs of spaces, so no pattern needs `\s*`.
 */
export function part(strings: TemplateStringsArray, ...parts: string[]): string {
  return `(?:${String.raw(strings, ...parts).replace(/\n */g, '')})`;
}

const uncompiled: RegExp[] = [];

/** For a module's constants, which `compilePatterns` then knows of. */
export function regExp(source: string, flags?: string): RegExp {
  const made = new RegExp(source, flags);
  uncompiled.push(made);
  return made;
}

export function pattern(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  return regExp(part(strings, ...parts));
}

/** V8 compiles a pattern once for Latin-1 and once for other text, and for a text this long straight to machine code. */
const COMPILING_TEXTS = ['~'.repeat(1000), '〇'.repeat(1000)];
const LARGE_PATTERN = 300;

/** A first reading would compile most patterns in one turn of the event loop, which takes too long. */
export async function compilePatterns(mayGoOn?: () => Promise<void>): Promise<void> {
  while (uncompiled.length > 0) {
    await giveWay();
    await mayGoOn?.();
    const next = uncompiled.pop();
    if (next) compile(next);
  }
}

/** V8's optimiser makes a megabyte of code from a pattern of long word lists, and five times less without. */
function compile(made: RegExp): void {
  const isLarge = made.source.length > LARGE_PATTERN;
  if (isLarge) setFlagsFromString('--no-regexp-optimization');
  for (const text of COMPILING_TEXTS) text.search(made);
  if (isLarge) setFlagsFromString('--regexp-optimization');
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
