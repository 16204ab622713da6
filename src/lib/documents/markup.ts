import { Parser, type ParserOptions } from 'htmlparser2';
import { giveWay } from '../async/give-way.ts';
import { WORK_SECONDS } from '../async/in-thread.ts';
import { ToolRefusal } from '../errors.ts';
import type { Pieces } from './pieces.ts';

/** The parser's work for each tag grows with the number that are open. */
const MAX_DEPTH = 10_000;
/** The parser holds a tag or a comment whole. This allows for a picture written into one. */
const MAX_UNBROKEN_LENGTH = 10_000_000;

export type Attributes = Record<string, string>;

export interface MarkupReader {
  open(name: string, attributes: Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
  /** The text that is ready, which the reader then forgets. */
  take?(): string;
}

/** Streams HTML or XML through a reader, and builds no tree. Gives what the reader writes. */
export async function* readMarkup(source: Pieces, reader: MarkupReader, options: ParserOptions = {}): Pieces {
  const deadline = performance.now() + WORK_SECONDS * 1000;
  let [depth, length] = [0, 0];
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        depth += 1;
        reader.open(name, attributes);
      },
      onclosetag(name) {
        depth -= 1;
        reader.close?.(name);
      },
      ontext: (text) => reader.text?.(text),
    },
    options,
  );
  for await (const piece of source) {
    await giveWay();
    parser.write(piece);
    length += piece.length;
    if (depth > MAX_DEPTH) throw new ToolRefusal('too_large', `its tags are nested over ${MAX_DEPTH} deep`);
    if (length - parser.endIndex > MAX_UNBROKEN_LENGTH)
      throw new ToolRefusal('too_large', 'it has a tag of over 10 MB');
    if (performance.now() > deadline) throw new ToolRefusal('too_large', `it takes over ${WORK_SECONDS} s to read`);
    yield reader.take?.() ?? '';
  }
  parser.end();
  yield reader.take?.() ?? '';
}
