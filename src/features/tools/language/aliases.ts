import type { AliasToken, Pattern } from './alias-pattern.ts';
import { straightened, unlinked, withFlagDashes } from './as-typed.ts';

/** Each opening mark, with those that close it. A keyboard may curl one of a pair and not the other. */
const QUOTES: Record<string, string> = {
  '"': '"”',
  '“': '”"“',
  '”': '”"',
  '„': '“”"',
  "'": "'’",
  '‘': "’'",
  '「': '」',
  '`': '`',
};
const HAN = /\p{Script=Han}/u;

export interface PatternMatch<Of extends Pattern> {
  alias: Of;
  /** By placeholder. Those that the text left out are absent. */
  values: Record<string, string>;
  /** The text fills every placeholder. */
  whole: boolean;
}

const OPENING =
  /^(?:(?:hey|hi|ok|okay|errand|please|pls|plz|kindly|(?:can|could|would|will) (?:you|u)|go ahead and|let['’]?s)[,:!]?\s+|(?:请|麻烦你?|帮我|帮忙|能不能|你?可以)[，,]?\s*){1,6}/i;
const CLOSING = /(?:[,，.]?\s(?:please|pls|plz|thanks|thank you|thx|for me)|[,，]?(?:谢谢|好吗|一下|吧))$/i;
/** 部署一下api. */
const SOFTENED_VERB = /(?<=^\p{Script=Han}{1,4})一下/u;
/** Not the dots of `..`, nor a mark that stands alone. */
const CLOSING_MARKS = /(?<=[\p{L}\p{N}"”'’`*_)])(?:\.|[!?。！？]{1,5})$/u;
/** `*.log` and `__init__` are no emphasis. */
const EMPHASIS = /(?<=^|\s)([*_~])([\p{L}\p{N}](?:[^*_~\n]{0,200}[\p{L}\p{N}])?)\1(?=$|[\s,.!?。！？])/gu;

export function asCommand(text: string): string {
  return withFlagDashes(unlinked(text))
    .replace(/^\/errand\s+/i, '')
    .replace(/^(`{1,3})([^`]+)\1$/, '$2')
    .trim();
}

/** Without the courtesy, emphasis and closing marks that people put around a command. */
export function withoutPadding(typed: string): string {
  let text = typed.replace(EMPHASIS, '$2').replace(OPENING, '').replace(SOFTENED_VERB, '');
  for (let round = 0; round < 3; round++) text = text.replace(CLOSING_MARKS, '').replace(CLOSING, '');
  return text;
}

/** The pattern that a text means: one that it fills whole before one that it only begins, then the one with most words. */
export function matchAlias<Of extends Pattern>(aliases: Of[], text: string): PatternMatch<Of> | null {
  if (aliases.length === 0) return null;
  const typed = asCommand(text);
  const plain = withoutPadding(typed);
  const found = aliases.flatMap((alias) => {
    // What takes the rest of the text takes it as it was typed.
    const takesRest = alias.tokens.some((token) => token.kind === 'slot' && token.rest);
    return [...new Set([takesRest ? typed.replace(OPENING, '') : plain, typed])].flatMap(
      (form) => read(alias, form) ?? [],
    );
  });
  return found.sort((a, b) => Number(b.whole) - Number(a.whole) || b.wordLength - a.wordLength)[0] ?? null;
}

/** One pass, with no backtracking. A placeholder takes one word, so a sentence that only begins alike is no match. */
function read<Of extends Pattern>(alias: Of, text: string): (PatternMatch<Of> & { wordLength: number }) | null {
  const values = new Map<string, string>();
  let at = 0;
  let wordLength = 0;
  let whole = true;
  let skipped = false;
  for (const [index, token] of alias.tokens.entries()) {
    const start = skipSpaces(text, at);
    if (start === text.length) {
      // Only an argument can be missing: "deploy" alone is not "deploy status".
      const lacksWords = values.size === 0 && token.kind === 'word';
      if (lacksWords || !alias.tokens.slice(index).some(({ kind }) => kind === 'slot')) return null;
      whole = false;
      break;
    }
    if (token.spaced && start === at && !skipped) return null;
    const next = alias.tokens[index + 1];
    if (token.kind === 'word') {
      if (!startsWith(text, start, token.text)) return null;
      at = start + token.text.length;
      wordLength += token.text.length;
    } else {
      const { value, end, quoted } = readValue(text, start, token, next);
      // "Deploy to staging" leaves the service out.
      skipped = !quoted && next?.kind === 'word' && (value === '' || value.toLowerCase() === next.text.toLowerCase());
      if (skipped) whole = false;
      else values.set(token.name, value);
      at = skipped ? start : end;
      continue;
    }
    skipped = false;
  }
  if (skipSpaces(text, at) < text.length) return null;
  // Chinese has no spaces, so one "word" may be a whole sentence.
  if (!whole && [...values.values()].some((value) => HAN.test(value))) return null;
  return { alias, values: Object.fromEntries(values), whole, wordLength };
}

function readValue(
  text: string,
  start: number,
  { rest }: { rest: boolean },
  next: AliasToken | undefined,
): { value: string; end: number; quoted: boolean } {
  const endsAt = (index: number): boolean =>
    index >= text.length ||
    (!rest && /\s/.test(text.charAt(index))) ||
    (next?.kind === 'word' && !next.spaced && startsWith(text, index, next.text));
  const closers = QUOTES[text.charAt(start)];
  for (let index = start + 1; closers && index < text.length; index++) {
    if (!closers.includes(text.charAt(index))) continue;
    if (endsAt(index + 1)) return { value: straightened(text.slice(start + 1, index)), end: index + 1, quoted: true };
    // In `"a" and "b"`, the outer marks are no pair.
    if (rest) break;
  }
  let end = start;
  while (!endsAt(end)) end++;
  return { value: straightened(text.slice(start, end)), end, quoted: false };
}

function startsWith(text: string, at: number, word: string): boolean {
  return text.slice(at, at + word.length).toLowerCase() === word.toLowerCase();
}

function skipSpaces(text: string, from: number): number {
  let at = from;
  while (/\s/.test(text.charAt(at))) at++;
  return at;
}
