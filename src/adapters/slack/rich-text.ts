import type { RichTextBlock, RichTextChannelMention, RichTextLink, RichTextText } from '@slack/types';

/** The inline elements that content becomes. Slack parses none of them, so none can ping. */
export type Run = RichTextText | RichTextLink | (RichTextChannelMention & { text?: never });
export type Style = NonNullable<RichTextText['style']>;

export interface Section {
  type: 'rich_text_section';
  elements: Run[];
}

interface List {
  type: 'rich_text_list';
  style: 'bullet' | 'ordered';
  indent: number;
  /** How many numbers come before its first. */
  offset?: number;
  border?: 1;
  elements: Section[];
}

export type Passage =
  | Section
  | List
  | { type: 'rich_text_quote'; elements: Run[] }
  | { type: 'rich_text_preformatted'; elements: RichTextText[] };

export const BLOCK_WEIGHT = 3000;
const ELEMENT_WEIGHT = 8;

/** What counts against a message's size: its text and addresses, and a little for each element. */
export function weightOf(node: unknown): number {
  if (typeof node !== 'object' || node === null) return 0;
  if (Array.isArray(node)) return node.reduce((sum: number, item) => sum + weightOf(item), 0);
  let weight = ELEMENT_WEIGHT;
  for (const key in node) {
    const value = (node as Record<string, unknown>)[key];
    weight += typeof value === 'string' && (key === 'text' || key === 'url') ? value.length : weightOf(value);
  }
  return weight;
}

/** Slack refuses empty text. */
export function textRuns(text: string, style: Style = {}): RichTextText[] {
  return text === '' ? [] : [{ type: 'text', text, ...(Object.keys(style).length > 0 && { style }) }];
}

export function textOf(runs: Run[]): string {
  return runs.map((run) => run.text ?? (run.type === 'link' ? run.url : '')).join('');
}

export function section(elements: Run[]): Section {
  return { type: 'rich_text_section', elements };
}

export function preformatted(text: string): Passage {
  return { type: 'rich_text_preformatted', elements: textRuns(text) };
}

/** Blocks of a size that a message can be cut between. Each list in `passages` holds one item. */
export function richBlocks(passages: Passage[]): RichTextBlock[] {
  const groups: Passage[][] = [];
  let room = 0;
  for (const passage of passages.flatMap(cutPassage)) {
    const weight = weightOf(passage);
    if (weight > room) {
      groups.push([]);
      room = BLOCK_WEIGHT;
    }
    room -= weight;
    const group = groups.at(-1) ?? [];
    const last = group.at(-1);
    if (last?.type === 'rich_text_list' && passage.type === 'rich_text_list' && follows(last, passage)) {
      last.elements.push(...passage.elements);
    } else group.push(passage);
  }
  return groups.map((elements) => ({ type: 'rich_text', elements }));
}

function follows(list: List, next: List): boolean {
  const numbered = list.style === 'bullet' || (next.offset ?? 0) === (list.offset ?? 0) + list.elements.length;
  return numbered && list.style === next.style && list.indent === next.indent && list.border === next.border;
}

function cutPassage(passage: Passage): Passage[] {
  if (passage.type !== 'rich_text_list') {
    return cutRuns(passage.elements).map((elements) => ({ ...passage, elements }) as Passage);
  }
  const [first = textRuns(' '), ...rest] = cutRuns(passage.elements.flatMap((item) => item.elements));
  return [{ ...passage, elements: [section(first)] }, ...rest.map(section)];
}

function cutRuns(runs: Run[]): Run[][] {
  const pieces: Run[][] = [];
  let room = 0;
  for (const run of runs) {
    const parts = run.type === 'channel' || !run.text ? [run] : cutText(run.text).map((text) => ({ ...run, text }));
    for (const [index, part] of parts.entries()) {
      if (index > 0 || weightOf(part) > room) {
        pieces.push([]);
        room = BLOCK_WEIGHT;
      }
      room -= weightOf(part);
      pieces.at(-1)?.push(part);
    }
  }
  return pieces;
}

/** Cuts at a line's end, which the cut stands in for, or else after a sentence or a word. */
function cutText(text: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  while (text.length - from > BLOCK_WEIGHT) {
    const window = text.slice(from, from + BLOCK_WEIGHT);
    const lineEnd = window.lastIndexOf('\n');
    const pause = Math.max(window.lastIndexOf(' '), window.lastIndexOf('。')) + 1;
    const whole = /[\uD800-\uDBFF]$/.test(window) ? BLOCK_WEIGHT - 1 : BLOCK_WEIGHT;
    const length = lineEnd > 0 ? lineEnd : pause > BLOCK_WEIGHT / 2 ? pause : whole;
    pieces.push(window.slice(0, length));
    from += length + (lineEnd > 0 ? 1 : 0);
  }
  return [...pieces, text.slice(from)];
}
