import type { ToolArguments } from '../../../index.ts';

/** A piece of a pattern. `spaced` means that white space must come before it. */
export type AliasToken = { spaced: boolean } & (
  | { kind: 'word'; text: string }
  /** `rest` takes all that is left of the text. */
  | { kind: 'slot'; name: string; rest: boolean }
);

/** Words that run a tool with no model. */
export interface Alias {
  pattern: string;
  tokens: AliasToken[];
  /** `server.tool` */
  tool: string;
  /** Texts in it may hold the pattern's `{placeholders}`. A placeholder used nowhere is the argument of its name. */
  args: ToolArguments;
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
