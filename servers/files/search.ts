import { basename } from 'node:path';
import picomatch from 'picomatch';
import { ToolRefusal } from '../../src/lib/errors.ts';
import { causeOf } from './cause.ts';
import type { Entry, Skip } from './list-folder.ts';
import type { ReadDocument } from './read-document.ts';

const CONTEXT = 100;
/** The end of a piece waits for the next, where a phrase that begins in it may go on. */
const OVERLAP = 4000;

export interface Hit {
  path: string;
  line: number | null;
  text: string | null;
}

export interface Query {
  name?: string;
  content?: string;
}

/** Gives the hits in one entry, and may stop once it has `most`. */
type Matcher = (entry: Entry, most: number) => Promise<Hit[]>;

export function matcher({ name, content }: Query, read: ReadDocument, skip: Skip): Matcher {
  if (!name && !content) throw new ToolRefusal('no_query', 'Give "name", "content" or both.');
  const isNamed = name ? nameMatcher(name.normalize()) : (): boolean => true;
  const wanted = new RegExp(
    (content ?? '')
      .normalize()
      .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replace(/\s+/g, '\\s+'),
    'giu',
  );
  return async ({ path, real, kind }, most) => {
    if (!isNamed(path.normalize())) return [];
    if (!content) return [{ path, line: null, text: null }];
    if (kind === 'folder') return [];
    try {
      return await read(real, async ({ format, pieces, warning }) => {
        const hits = await hitsIn(pieces, wanted, path, most);
        if (format !== 'text' && hits.length === 0 && warning()) skip(path, 'it has no text');
        return hits;
      });
    } catch (error) {
      // Nobody expects a picture to be searched.
      if (!(error instanceof ToolRefusal && error.code === 'not_text')) skip(path, causeOf(error));
      return [];
    }
  };
}

function nameMatcher(name: string): (path: string) => boolean {
  const matches = picomatch([name, `**/${name}`], { nocase: true, dot: true });
  return (path) => basename(path).toLowerCase().includes(name.toLowerCase()) || matches(path);
}

/** One hit a line. A phrase may run over the end of a line, as in a PDF, and over the end of a piece. */
async function hitsIn(pieces: AsyncIterable<string>, wanted: RegExp, path: string, most: number): Promise<Hit[]> {
  const hits: Hit[] = [];
  let text = '';
  /** The search has come as far as `from` in `text`, which is on this line. */
  let [from, line] = [0, 1];
  const moveTo = (index: number): void => {
    for (let end = text.indexOf('\n', from); end >= 0 && end < index; end = text.indexOf('\n', end + 1)) line += 1;
    from = index;
  };
  const searchUpTo = (limit: number): void => {
    wanted.lastIndex = from;
    for (let match = wanted.exec(text); match && match.index < limit; match = wanted.exec(text)) {
      moveTo(match.index);
      if (hits.at(-1)?.line !== line) hits.push({ path, line, text: excerptOf(text, match) });
      const end = text.indexOf('\n', from);
      wanted.lastIndex = end < 0 ? text.length : end + 1;
    }
    moveTo(Math.max(from, limit));
    const dropped = Math.max(0, from - CONTEXT);
    [text, from] = [text.slice(dropped), from - dropped];
  };
  for await (const piece of pieces) {
    text += piece.normalize();
    searchUpTo(text.length - OVERLAP);
    if (hits.length >= most) return hits;
  }
  searchUpTo(text.length);
  return hits;
}

function excerptOf(text: string, { index, 0: found }: RegExpExecArray): string {
  const before = text.slice(Math.max(0, index - CONTEXT), index).replace(/.*\n/s, '');
  const after = text.slice(index + found.length, index + found.length + CONTEXT).replace(/\n.*/s, '');
  return (before + found + after).replace(/\s+/g, ' ').trim().toWellFormed();
}
