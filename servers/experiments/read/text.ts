import iconv from 'iconv-lite';
import { giveWay } from '../../../src/lib/async/give-way.ts';
import { decodeText, encodingOf } from '../../../src/lib/text/decode-text.ts';
import { Unreadable } from '../run.ts';

/** A file up to this size is decoded at once, and is its own head. */
const WHOLE_BYTES = 2_000_000;
const MAX_LINE_LENGTH = 1_000_000;
/** Other requests are served between two pieces. */
const PIECE_LENGTH = 8192;

export type Bytes = AsyncIterable<Uint8Array>;

/** `head` is the start of the text, which `chunks` then gives in full. */
export async function openText(
  rest: AsyncIterator<Uint8Array>,
): Promise<{ head: string; chunks: AsyncIterable<string> }> {
  const taken: Uint8Array[] = [];
  let [size, ended] = [0, false];
  while (!ended && size <= WHOLE_BYTES) {
    const next = await rest.next();
    if (next.done) ended = true;
    else size += taken[taken.push(next.value) - 1]?.length ?? 0;
  }
  const start = Buffer.concat(taken);
  const encoding = encodingOf(start);
  const decoded = decodeText(ended ? start : start.subarray(0, 65_536), encoding);
  if (decoded.kind === 'binary') throw new Unreadable(decoded.format === 'spreadsheet' ? 'spreadsheet' : 'binary');
  const head = decoded.text;
  if (ended && head.trim() === '') throw new Unreadable('empty');

  async function* chunks(): AsyncGenerator<string> {
    if (ended) return yield head;
    const decoder = iconv.getDecoder(encoding);
    yield decoder.write(start);
    for (let next = await rest.next(); !next.done; next = await rest.next()) {
      yield decoder.write(Buffer.from(next.value));
    }
  }
  return { head, chunks: inPieces(chunks()) };
}

async function* inPieces(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const chunk of chunks) {
    for (let at = 0, to = 0; at < chunk.length; at = to) {
      // A cut never falls between the two halves of an emoji.
      to = at + PIECE_LENGTH + (/[\uDC00-\uDFFF]/.test(chunk.charAt(at + PIECE_LENGTH)) ? 1 : 0);
      yield chunk.slice(at, to);
      await giveWay();
    }
  }
}

/** A lone carriage return ends a line too: progress bars write those. */
export async function eachLine(chunks: AsyncIterable<string>, take: (line: string) => void): Promise<void> {
  let [open, afterReturn] = ['', false];
  for await (const chunk of chunks) {
    const lines = (open + (afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk)).split(/\r\n?|\n/);
    afterReturn = chunk.endsWith('\r');
    open = (lines.pop() ?? '').slice(0, MAX_LINE_LENGTH);
    for (const line of lines) take(line);
  }
  if (open) take(open);
}

/** A slice keeps the whole chunk that it was cut from in memory. A copy does not. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
