import type { FormValues } from '../../../index.ts';
import { linesOf } from '../../../lib/markdown/text.ts';

/** A text input holds 3,000 characters. The rest is room to type. */
const PIECE_LENGTH = 2400;
const PIECES_PER_PAGE = 40;

/** What one input holds. The white space around it stays outside, since Slack trims what is typed. */
export interface Piece {
  name: string;
  heading: string | null;
  /** Counted from 1 within its section. */
  part: number;
  text: string;
  start: number;
}

/** One page is one modal. A short draft is one piece. */
export function pagesOf(markdown: string): Piece[][] {
  const pieces: Piece[] = [];
  const blocks = markdown.length <= PIECE_LENGTH ? [{ heading: null, start: 0 }] : sectionStarts(markdown);
  for (const [index, { heading, start }] of blocks.entries()) {
    const end = blocks[index + 1]?.start ?? markdown.length;
    for (let from = start, part = 1; from < end; ) {
      const to = cutAfter(markdown, from, end);
      const slice = markdown.slice(from, to);
      const text = slice.trim();
      if (text)
        pieces.push({
          name: `part${pieces.length + 1}`,
          heading,
          part: part++,
          text,
          start: from + slice.indexOf(text),
        });
      from = to;
    }
  }
  return [...Map.groupBy(pieces, (_piece, index) => Math.floor(index / PIECES_PER_PAGE)).values()];
}

/** The text with what was typed in place of each piece. All else stays, letter for letter. */
export function withPieces(markdown: string, pieces: Piece[], values: FormValues): string {
  return pieces.reduceRight((text, { name, start, text: before }) => {
    if (!(name in values)) return text;
    const typed = String(values[name] ?? '')
      .replace(/\r\n?/g, '\n')
      .trim();
    const rest = text.slice(start + before.length);
    return text.slice(0, start) + typed + (typed ? rest : rest.replace(/^\n+/, ''));
  }, markdown);
}

function sectionStarts(markdown: string): { heading: string | null; start: number }[] {
  const starts: { heading: string | null; start: number }[] = [];
  let start = 0;
  for (const { text, heading } of linesOf(markdown)) {
    if (heading || start === 0) starts.push({ heading: heading?.title ?? null, start });
    start += text.length + 1;
  }
  return starts;
}

/** At the end of a paragraph if it can be, else of a line, else of a word. */
function cutAfter(markdown: string, from: number, end: number): number {
  if (end - from <= PIECE_LENGTH) return end;
  const window = markdown.slice(from, from + PIECE_LENGTH);
  for (const gap of ['\n\n', '\n', '。', ' ']) {
    const at = window.lastIndexOf(gap);
    if (at > PIECE_LENGTH / 4) return from + at + gap.length;
  }
  return from + PIECE_LENGTH - (/[\uD800-\uDBFF]$/.test(window) ? 1 : 0);
}
