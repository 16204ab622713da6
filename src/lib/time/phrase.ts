import type { ParsingContext } from 'chrono-node';
import { type Parser, ParsingResult } from 'chrono-node/en';
import type { Span } from '../text/fold.ts';
import type { Groups } from '../text/pattern.ts';
import type { Facts, Finding } from './facts.ts';

/**
 * A chrono result that carries facts in place of chrono's components. Those are worked out with the machine's zone,
 * and cannot hold a repeat, two readings or an impossible date.
 */
export class Phrase extends ParsingResult {
  facts: Facts;
  weak: boolean;

  constructor(context: ParsingContext, index: number, text: string, { weak = false, ...facts }: Finding) {
    super(context.reference, index, text);
    this.facts = facts;
    this.weak = weak;
  }
}

/** The text on either side of a match, cut short so that testing it takes constant time. */
export interface Surroundings {
  before: string;
  after: string;
}

const REACH = 48;

export function surroundings(text: string, { start, end }: Span): Surroundings {
  return { before: text.slice(Math.max(0, start - REACH), start), after: text.slice(end, end + REACH) };
}

export function spanOfResult({ index, text }: ParsingResult): Span {
  return { start: index, end: index + text.length };
}

/** Part of a name, number, path or tag: "x-17", "v2.10", "#friday", "$5", "friday.pdf". */
export function isInsideWord(text: string, { before, after }: Surroundings): boolean {
  const isGluedLeft = /^[a-z0-9]/.test(text) && /(?:[a-z0-9_#$€£¥\\=]|[a-z0-9][./]|\d:)$/.test(before);
  const isGluedRight = /[a-z0-9]$/.test(text) && /^(?:[a-z0-9_%°]|[./][a-z0-9]|@[a-z])/.test(after);
  return isGluedLeft || isGluedRight;
}

export type Read = (groups: Groups, around: Surroundings) => Finding | null;

/** A chrono parser for one kind of phrase. Chrono searches the rest of the text, so the left context comes apart. */
export function phrase(shape: RegExp, read: Read): Parser {
  return {
    pattern: () => shape,
    extract(context, match) {
      const start = match.index ?? 0;
      const around = surroundings(context.text, { start, end: start + match[0].length });
      const finding = isInsideWord(match[0], around) ? null : read(match.groups ?? {}, around);
      return finding && new Phrase(context, start, match[0], finding);
    },
  };
}
