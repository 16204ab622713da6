import { setTimeout as sleep } from 'node:timers/promises';
import { IncomingMessage } from './incoming-message.ts';

const NEWLINE = 0x0a;
const TURN_MS = 5;
const MAX_FIELD_LENGTH = 10_000;
const DATA = 'data:';

type Bytes = AsyncIterable<Uint8Array>;

/** A message to a line, as over stdio. */
export async function* lineMessages(stream: Bytes): AsyncGenerator<string> {
  let message = new IncomingMessage();
  for await (const { bytes, endsLine } of linePieces(stream)) {
    const json = message.add(bytes) ?? (endsLine ? message.end() : null);
    if (endsLine) message = new IncomingMessage();
    if (json) yield json;
  }
}

/** A body that is one message. */
export async function* bodyMessage(stream: Bytes): AsyncGenerator<string> {
  const message = new IncomingMessage();
  for await (const { bytes } of linePieces(stream)) {
    const refusal = message.add(bytes);
    if (refusal) return yield refusal;
  }
  yield message.end() ?? '';
}

/** A stream of server-sent events, written out again with the data of each on one line, and within the limits. */
export async function* checkedEvents(stream: Bytes): AsyncGenerator<string> {
  let message: IncomingMessage | undefined;
  /** The line so far. Of a line of data, only its name. */
  let field = '';
  for await (const { bytes, endsLine } of linePieces(stream)) {
    let data = bytes;
    if (field !== DATA) {
      const begun = field + Buffer.from(bytes.subarray(0, MAX_FIELD_LENGTH - field.length)).toString('latin1');
      data = bytes.subarray(DATA.length - field.length);
      field = begun.startsWith(DATA) ? DATA : begun;
    }
    if (field === DATA) {
      message ??= new IncomingMessage();
      const refusal = message.add(data);
      if (refusal) yield `${DATA}${refusal}\n\n`;
    } else if (endsLine && field.trim() !== '') {
      yield `${Buffer.from(field, 'latin1')}\n`;
    } else if (endsLine) {
      // Line breaks in JSON are only spacing.
      yield message ? `${DATA}${message.end()?.replaceAll('\r', '') ?? ''}\n\n` : '\n';
      message = undefined;
    }
    if (endsLine) field = '';
  }
}

/** Rests for as long as it has worked, so a server that floods it gets half of the time at most, in short turns. */
async function* linePieces(stream: Bytes): AsyncGenerator<{ bytes: Uint8Array; endsLine: boolean }> {
  let worked = 0;
  for await (const chunk of stream) {
    for (let start = 0; start < chunk.length; ) {
      const began = performance.now();
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      yield { bytes: chunk.subarray(start, end), endsLine: newline >= 0 };
      start = end + 1;
      worked += performance.now() - began;
      if (worked < TURN_MS) continue;
      await sleep(TURN_MS);
      worked = 0;
    }
  }
}
