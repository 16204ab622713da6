import type { KnownBlock, RichTextBlock, TableBlock } from '@slack/types';
import { BLOCK_WEIGHT, weightOf } from './rich-text.ts';

const MESSAGE_BLOCKS = 50;
const HOME_BLOCKS = 100;
/** Slack documents no total, but is reported to refuse a message at about 11,000 to 13,000 characters. */
export const MESSAGE_WEIGHT = 10_000;
/** Blocks kept from the end of a Home that is too long, since its buttons are there. */
const KEPT_TAIL = 4;
/** At the least. Weighing the joined block anew would take time by the square of its pieces. */
const SAVED_BY_JOINING = 6;

/** A message takes one table, and Home none, so a table comes with its other form. */
export type Piece = KnownBlock | { type: 'either'; table: TableBlock; asText(): KnownBlock[] };

/** The blocks of each message that the pieces need: one at least. */
export function paginate(pieces: Piece[]): KnownBlock[][] {
  const isShort = (some: Piece[]): boolean => some.length <= MESSAGE_BLOCKS;
  const loose = isShort(pieces) ? fill(pieces, MESSAGE_BLOCKS) : [];
  if (loose.length === 1) return loose;
  const packed = pack(pieces);
  const tight = isShort(packed) ? fill(packed, MESSAGE_BLOCKS) : [];
  if (tight.length === 1) return tight;
  const pages = fill(packed, MESSAGE_BLOCKS - 1);
  return pages.map((page, index) => [...page, note(`${index + 1}/${pages.length}`)]);
}

/** Home cannot be continued, so what does not fit even when packed is counted and left out. */
export function fitHome(pieces: Piece[]): KnownBlock[] {
  const loose = pieces.flatMap((piece) => (piece.type === 'either' ? piece.asText() : piece));
  const all = loose.length <= HOME_BLOCKS ? loose : pack(loose);
  if (all.length <= HOME_BLOCKS) return all;
  const leftOut = note(`… +${all.length - HOME_BLOCKS + 1}`);
  return [...all.slice(0, HOME_BLOCKS - KEPT_TAIL - 1), leftOut, ...all.slice(-KEPT_TAIL)];
}

function note(text: string): KnownBlock {
  return { type: 'context', elements: [{ type: 'plain_text', text }] };
}

function fill(pieces: Piece[], maxBlocks: number): KnownBlock[][] {
  let page: KnownBlock[] = [];
  const pages = [page];
  let weight = 0;
  const fits = (block: KnownBlock): boolean => page.length < maxBlocks && weight + weightOf(block) <= MESSAGE_WEIGHT;
  const add = (block: KnownBlock): void => {
    if (page.length > 0 && !fits(block)) {
      // A heading, or the line that buttons act on, goes over with what follows it.
      const above = page.at(-1)?.type;
      const belongs =
        above === 'header' || (block.type === 'actions' && (above === 'section' || above === 'rich_text'));
      page = belongs && page.length > 1 ? page.splice(-1) : [];
      pages.push(page);
      weight = weightOf(page);
    }
    page.push(block);
    weight += weightOf(block);
  };
  for (const piece of pieces) {
    if (piece.type !== 'either') add(piece);
    else if (fits(piece.table) && page.some(({ type }) => type === 'table')) piece.asText().forEach(add);
    else add(piece.table);
  }
  return pages;
}

/** Joins neighbours of one kind, which then take one block and read the same. */
function pack<Item extends Piece>(pieces: Item[]): (Item | KnownBlock)[] {
  const packed: (Item | KnownBlock)[] = [];
  let lastWeight = 0;
  for (const piece of pieces) {
    const [last, weight] = [packed.at(-1), weightOf(piece)];
    const both = last && lastWeight + weight <= BLOCK_WEIGHT ? join(last, piece) : null;
    if (both) packed[packed.length - 1] = both;
    else packed.push(piece);
    lastWeight = both ? lastWeight + weight - SAVED_BY_JOINING : weight;
  }
  return packed;
}

function join(first: Piece, second: Piece): KnownBlock | null {
  if (first.type === 'rich_text' && second.type === 'rich_text') return joinRich(first, second);
  if (first.type === 'section' && second.type === 'section' && !first.accessory && !second.accessory) {
    return first.text
      ? { ...first, text: { ...first.text, text: `${first.text.text}\n\n${second.text?.text}` } }
      : null;
  }
  if (first.type !== 'context' || second.type !== 'context') return null;
  const [[above], [below]] = [first.elements, second.elements];
  if (above?.type !== 'mrkdwn' || below?.type !== 'mrkdwn') return null;
  return { ...first, elements: [{ ...above, text: `${above.text}\n${below.text}` }] };
}

function joinRich(first: RichTextBlock, second: RichTextBlock): RichTextBlock {
  const above = first.elements.at(-1);
  const [below, ...rest] = second.elements;
  if (above?.type !== 'rich_text_section' || below?.type !== 'rich_text_section') {
    return { ...first, elements: [...first.elements, ...second.elements] };
  }
  const paragraphs = [...above.elements, { type: 'text' as const, text: '\n\n' }, ...below.elements];
  return { ...first, elements: [...first.elements.slice(0, -1), { ...above, elements: paragraphs }, ...rest] };
}
