import { inThread, OverBudget } from '../../../src/lib/async/in-thread.ts';
import { free, inTurn } from '../../../src/lib/async/large-work.ts';
import { type RunData, Unreadable } from '../run.ts';
import { type JsonRuns, runsInJson } from './json.ts';
import type { Rows } from './rows.ts';

const MAX_MEGABYTES = 50;
/** JSON cannot be read a piece at a time, so a longer text is read in a thread. */
const SHORT_LENGTH = 100_000;

export async function readJson(chunks: AsyncIterable<string>, rows: Rows): Promise<RunData[]> {
  const rest = chunks[Symbol.asyncIterator]();
  let start = '';
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    start += next.value;
    if (start.length > SHORT_LENGTH)
      return unwrapped(await inTurn(MAX_MEGABYTES * 1e6, () => readLong(start, rest)), rows);
  }
  return unwrapped(runsInJson(Buffer.from(start)), rows);
}

async function readLong(start: string, rest: AsyncIterator<string>): Promise<JsonRuns> {
  // Only the part that is written takes memory.
  const bytes = Buffer.alloc(MAX_MEGABYTES * 1e6);
  try {
    let length = bytes.write(start);
    for (let next = await rest.next(); !next.done; next = await rest.next()) {
      if (length + Buffer.byteLength(next.value) > bytes.length)
        throw new Unreadable('too_large', String(MAX_MEGABYTES));
      length += bytes.write(next.value, length);
    }
    // The thread's budget counts the whole buffer, so a text that fills little of it is copied.
    const sent = length < bytes.length / 4 ? Buffer.from(bytes.subarray(0, length)) : bytes;
    return await inThread('json-worker', import.meta.url, { bytes: sent, length });
  } catch (error) {
    throw error instanceof OverBudget ? new Unreadable('too_intricate') : error;
  } finally {
    free(bytes);
  }
}

function unwrapped(read: JsonRuns, rows: Rows): RunData[] {
  if ('code' in read) throw new Unreadable(read.code, read.detail);
  rows.badValue = read.badValue;
  return read.runs;
}
