import { type Folded, rawOf, type Span, spanOf } from '../../../../lib/text/fold.ts';

/** Not "#12", which is a to-do or an issue, nor the "#" of "C#" or of a link. */
const TAG = /(?<![a-z0-9&/#])#(?=\d{0,8}\p{L})[\p{L}\p{N}_-]{1,50}/gu;

export function normalTag(word: string): string {
  return word.normalize('NFKC').replace(/^#/, '').toLowerCase();
}

export function findTags(folded: Folded): { tags: string[]; spans: Span[] } {
  const spans = [...folded.text.matchAll(TAG)].flatMap((match) => {
    const { start, end } = spanOf(match);
    // Folding drops the space after a Chinese tag, so its end is looked up in what was typed.
    let stop = start + 1;
    while (stop < end && folded.starts[stop] === folded.ends[stop - 1]) stop += 1;
    return stop > start + 1 && /\p{L}/u.test(folded.text.slice(start, stop)) ? { start, end: stop } : [];
  });
  return { tags: [...new Set(spans.map(({ start, end }) => normalTag(rawOf(folded, start, end))))], spans };
}
