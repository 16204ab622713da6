import type { MarkedToken, Token, Tokens } from 'marked';
import { mapGivingWay } from '../../../lib/async/give-way.ts';
import type { Piece } from '../pages.ts';
import { type Passage, preformatted, type Run, richBlocks, section, textOf, textRuns } from '../rich-text.ts';
import { tablePieces } from '../table.ts';
import type { Names } from '../text.ts';
import { inlineRuns } from './inline.ts';
import { lex, unpadded } from './lexer.ts';

const MAX_INDENT = 8;
const HEADER_LIMIT = 150;

interface Nesting {
  names: Names;
  /** Lists around it. */
  depth: number;
  quoted: boolean;
}

export async function markdownPieces(markdown: string, names: Names): Promise<Piece[]> {
  try {
    const top = { names, depth: 0, quoted: false };
    return (await mapGivingWay(await lex(markdown), (token) => gather(read(token, top)))).flat();
  } catch {
    // It is nested too deeply to be meant as Markdown.
    return richBlocks([section(textRuns(markdown))]);
  }
}

function isPassage(item: Passage | Piece): item is Passage {
  return item.type.startsWith('rich_text_');
}

function gather(items: (Passage | Piece)[]): Piece[] {
  const pieces: Piece[] = [];
  let passages: Passage[] = [];
  for (const item of items) {
    if (isPassage(item)) passages.push(item);
    else {
      pieces.push(...richBlocks(passages), item);
      passages = [];
    }
  }
  return [...pieces, ...richBlocks(passages)];
}

function read(given: Token, nesting: Nesting): (Passage | Piece)[] {
  const token = given as MarkedToken;
  const { names, depth, quoted } = nesting;
  const paragraph = (elements: Run[]): Passage[] => [
    quoted ? { type: 'rich_text_quote', elements } : section(elements),
  ];
  switch (token.type) {
    case 'space':
    case 'checkbox':
      return [];
    case 'hr':
      return [{ type: 'divider' }];
    case 'code':
      return [preformatted(unpadded(token.text))];
    case 'blockquote':
      return token.tokens.flatMap((inner) => read(inner, { ...nesting, quoted: true }));
    case 'list':
      return token.items.flatMap((item, index) => readItem(token, item, index, nesting));
    case 'table': {
      const rows = [token.header, ...token.rows].map((row) => row.map((cell) => inlineRuns(cell.tokens, names)));
      return tablePieces(rows, token.align);
    }
    case 'heading': {
      const runs = inlineRuns(token.tokens, names, { bold: true });
      const text = textOf(runs).trim();
      const large = token.depth <= 2 && depth === 0 && !quoted && runs.every((run) => run.type === 'text');
      if (!large || !text || text.length > HEADER_LIMIT) return paragraph(runs);
      return [{ type: 'header', text: { type: 'plain_text', text, emoji: false } }];
    }
    case 'paragraph':
    case 'text':
      return paragraph(inlineRuns(token.tokens ?? [token], names));
    default:
      // Such as a link's definition, which may be a draft's only mention of a source.
      return paragraph(textRuns(unpadded(token.raw).trim()));
  }
}

/** Slack nests no lists: an inner one is a sibling with a deeper indent, and the outer one's numbers go on after it. */
function readItem(list: Tokens.List, item: Tokens.ListItem, index: number, nesting: Nesting): (Passage | Piece)[] {
  const { names, depth, quoted } = nesting;
  const tokens = item.tokens.filter(({ type }) => type !== 'space' && type !== 'checkbox');
  const firstOther = tokens.findIndex(({ type }) => type !== 'text' && type !== 'paragraph');
  const opening = (firstOther < 0 ? tokens : tokens.slice(0, firstOther)) as Tokens.Text[];
  const runs = opening.flatMap((token, at) => [
    ...textRuns(at > 0 ? '\n' : ''),
    ...inlineRuns(token.tokens ?? [token], names),
  ]);
  const box = textRuns(!item.task ? '' : item.checked ? '☑ ' : '☐ ');
  const offset = list.ordered ? Math.max(Number(list.start) - 1, 0) + index : 0;
  const line: Passage = {
    type: 'rich_text_list',
    style: list.ordered ? 'ordered' : 'bullet',
    indent: Math.min(depth, MAX_INDENT),
    ...(offset > 0 && { offset }),
    ...(quoted && { border: 1 }),
    elements: [section([...box, ...runs])],
  };
  return [line, ...tokens.slice(opening.length).flatMap((token) => read(token, { ...nesting, depth: depth + 1 }))];
}
