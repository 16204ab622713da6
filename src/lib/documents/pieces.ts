// A long text is handled in pieces, so that it is never whole in memory and others are served in between.

import { giveWay } from '../async/give-way.ts';
import { ToolRefusal } from '../errors.ts';

export type Pieces = AsyncIterable<string>;

const SLICE_LENGTH = 8192;

export async function* slicesOf(text: string): Pieces {
  for (let at = 0; at < text.length; at += SLICE_LENGTH) {
    await giveWay();
    yield text.slice(at, at + SLICE_LENGTH);
  }
}

/** What `pageOf` gives for the whole text. */
export async function pageOfPieces(pieces: Pieces, page: number): Promise<ReturnType<typeof pageOf>> {
  // A page's edges depend on its neighbours, so the page before it is kept too.
  const first = Math.max(1, page - 1);
  const [from, to] = [(first - 1) * PAGE_CHARACTERS, page * PAGE_CHARACTERS + 1];
  let [kept, length] = ['', 0];
  for await (const piece of pieces) {
    if (length < to) kept += piece.slice(Math.max(0, from - length), to - length);
    length += piece.length;
  }
  const pages = Math.max(1, Math.ceil(length / PAGE_CHARACTERS));
  if (page > pages) throw new ToolRefusal('no_such_page', `There is no page ${page}. The last is page ${pages}.`);
  return { text: pageOf(kept, page - first + 1).text, page, pages };
}

export const PAGE_CHARACTERS = 8000;

/** One page of a long text, counted from 1. */
export function pageOf(text: string, page: number): { text: string; page: number; pages: number } {
  const pages = Math.max(1, Math.ceil(text.length / PAGE_CHARACTERS));
  if (page > pages) throw new ToolRefusal('no_such_page', `There is no page ${page}. The last is page ${pages}.`);
  // A cut never falls between the two halves of an emoji.
  const cut = (at: number): number => (/[\uDC00-\uDFFF]/.test(text.charAt(at)) && at > 0 ? at - 1 : at);
  return { text: text.slice(cut((page - 1) * PAGE_CHARACTERS), cut(page * PAGE_CHARACTERS)), page, pages };
}
