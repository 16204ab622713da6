// A JSON file of many megabytes is mostly one list. Such a list stays as bytes, and is parsed in batches as it is read.
import { Unreadable } from '../run.ts';
import { type Json, LongList, parseKeepingDigits } from './json-values.ts';

const LONG_BYTES = 65_536;
const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
/** Stands in for a long list while what surrounds it is parsed. */
const MARK = '\uFDD0';

interface Span {
  start: number;
  end: number;
}

/** A long list, and the commas at which it can be cut into batches. */
interface Cuts extends Span {
  commas: number[];
}

export function parseLongJson(bytes: Buffer): Json {
  return parseSpan(bytes, { start: 0, end: bytes.length }, ['', '']);
}

function parseSpan(bytes: Buffer, span: Span, [opening, closing]: [string, string]): Json {
  const lists = longListsIn(bytes, span);
  const around = [...lists, { start: span.end }].map(({ start }, at) => ({
    start: lists[at - 1]?.end ?? span.start,
    end: start,
  }));
  const pieces = around.map(
    ({ start, end }, at) => (at > 0 ? `"${MARK}${at - 1}"` : '') + bytes.toString('utf8', start, end),
  );
  const revive = (_key: string, value: Json): Json => {
    const list = typeof value === 'string' && value.startsWith(MARK) && lists[Number(value.slice(1))];
    return list ? new LongList(() => itemsOf(bytes, list)) : value;
  };
  try {
    return parseKeepingDigits(opening + pieces.join('') + closing, lists.length > 0 ? revive : undefined);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Unreadable('bad_json', lineOf(error, bytes, around));
  }
}

function* itemsOf(bytes: Buffer, { start, end, commas }: Cuts): Generator<Json> {
  const edges = [start, ...commas, end - 1];
  for (let at = 1; at < edges.length; at++) {
    yield* parseSpan(bytes, { start: (edges[at - 1] ?? 0) + 1, end: edges[at] ?? 0 }, ['[', ']']) as Json[];
  }
}

/** The outermost ones. A list that is never closed is left for the parser to refuse. */
function longListsIn(bytes: Buffer, { start, end }: Span): Cuts[] {
  const lists: Cuts[] = [];
  let list: Cuts = { start, end, commas: [] };
  let depth = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < end && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_LIST && depth++ === 0) list = { start: at, end, commas: [] };
    else if (depth === 0) continue;
    else if (byte === OPEN_OBJECT) depth++;
    else if (byte === COMMA && depth === 1 && at - (list.commas.at(-1) ?? list.start) > LONG_BYTES)
      list.commas.push(at);
    else if (
      (byte === CLOSE_LIST || byte === CLOSE_OBJECT) &&
      --depth === 0 &&
      byte === CLOSE_LIST &&
      at - list.start > LONG_BYTES
    ) {
      lists.push({ ...list, end: at + 1 });
    }
  }
  if (depth > 0 && end - list.start > LONG_BYTES) throw new Unreadable('bad_json', String(1 + breaksIn(bytes, 0, end)));
  return lists;
}

/** The parser counts the lines of what it was given, which leaves out the long lists. */
function lineOf(error: SyntaxError, bytes: Buffer, given: Span[]): string {
  const stated = /\(line (\d+)/.exec(error.message)?.[1];
  if (!stated) return /end of JSON/.test(error.message) ? String(1 + breaksIn(bytes, 0, given.at(-1)?.end ?? 0)) : '';
  let left = Number(stated) - 1;
  for (const { start, end } of given) {
    const breaks = breaksIn(bytes, start, end);
    if (left <= breaks) return String(1 + breaksIn(bytes, 0, start) + left);
    left -= breaks;
  }
  return '';
}

function breaksIn(bytes: Buffer, start: number, end: number): number {
  let breaks = 0;
  for (let at = bytes.indexOf(10, start); at >= 0 && at < end; at = bytes.indexOf(10, at + 1)) breaks++;
  return breaks;
}
