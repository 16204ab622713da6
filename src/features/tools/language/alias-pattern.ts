import type { ToolArguments } from '../../../index.ts';

/** A piece of a pattern. `spaced` means that white space must come before it. */
export type AliasToken = { spaced: boolean } & (
  | { kind: 'word'; text: string }
  /** `rest` takes all that is left of the text. */
  | { kind: 'slot'; name: string; rest: boolean }
);

export interface Pattern {
  /** Such as `deploy {service} to {env}`. */
  pattern: string;
  tokens: AliasToken[];
}

/** Words that run a tool with no model. */
export interface Alias extends Pattern {
  /** `server.tool` */
  tool: string;
  /** Texts in it may hold the pattern's `{placeholders}`. A placeholder used nowhere is the argument of its name. */
  args: ToolArguments;
  /** With placeholders. By default, the pattern. */
  title?: string;
  description?: string;
  /** Exit codes that do not fail this use of a command. */
  allowExitCodes?: number[];
  /** Never answered in a channel. */
  private: boolean;
}

export const PLACEHOLDER = /\{([\p{L}_][\p{L}\p{N}_-]*)(\.\.\.|…)?\}/gu;

export function slotNames({ tokens }: Pick<Alias, 'tokens'>): string[] {
  return tokens.flatMap((token) => (token.kind === 'slot' ? token.name : []));
}

const PIECE = new RegExp(`(\\s*)(?:${PLACEHOLDER.source}|([^\\s{}]+|[{}]))`, 'gu');

export function tokensOf(pattern: string): AliasToken[] {
  return [...pattern.matchAll(PIECE)].map(([, space, name, rest, word = '']) => {
    const spaced = Boolean(space);
    return name ? { kind: 'slot', name, rest: Boolean(rest), spaced } : { kind: 'word', text: word, spaced };
  });
}

export function patternProblem({ pattern, tokens }: Pattern): string | null {
  const names = slotNames({ tokens });
  if (tokens.some((token) => token.kind === 'word' && /[{}]/.test(token.text))) {
    return 'has a brace that is no placeholder. Write one as {name}, or as {name...} for the rest of the text';
  }
  if (tokens[0]?.kind !== 'word') return 'must begin with a word, or it would take every message';
  if (/^help$/i.test(pattern)) return 'is taken by Errand';
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) return `has {${repeated}} twice`;
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (token.kind !== 'slot' || !next) continue;
    if (token.rest) return `must end with {${token.name}...}, which takes the rest of the text`;
    if (next.kind === 'slot' && !next.spaced) return `needs a space or a word after {${token.name}}`;
  }
  return null;
}

/** A title made of the pattern: "Deploy {service} to {env}". */
export function titleOfPattern(pattern: string): string {
  return pattern.replace(PLACEHOLDER, '{$1}').replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}
