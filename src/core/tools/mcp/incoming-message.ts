import { JsonOutline } from './json-outline.ts';

/** A result may have 10 MB. Base64 adds a third, and many servers send it twice: as content, and as structure. */
const MAX_BYTES = 30_000_000;
/** Nobody is still waiting for the end of such a message. */
const ENDLESS_BYTES = 1_000_000_000;
const MAX_VALUES = 100_000;
/** A list of tools is only parsed, and not searched for secrets or copied for each hook as a result is. */
const MAX_LISTED_VALUES = 500_000;
const MAX_DEPTH = 200;

/** The JSON-RPC error that stands in for an answer which was too large to take. */
export const TOO_LARGE = -32_099;

/**
 * Gathers one message from a server. One that is too large to parse is dropped as it arrives, and the request that it
 * answers gets an error, so that the session and its other calls go on.
 */
export class IncomingMessage {
  readonly #outline = new JsonOutline();
  #chunks: Uint8Array[] = [];
  #refused = false;

  /** Returns an error to pass on at once, as soon as the message is known to be too long and whose it is. */
  add(bytes: Uint8Array): string | null {
    const outline = this.#outline;
    outline.add(bytes);
    if (outline.length > ENDLESS_BYTES) throw new Error('It sent a message with no end');
    if (outline.length <= MAX_BYTES) {
      this.#chunks.push(bytes);
      return null;
    }
    this.#chunks = [];
    return this.#refuse('is over the limit of 10 MB');
  }

  /** The message as JSON. Null if there is nothing to pass on. */
  end(): string | null {
    const { length, values, deepest, members } = this.#outline;
    if (length === 0 || length > MAX_BYTES) return null;
    const bytes = Buffer.concat(this.#chunks.splice(0));
    if (deepest > MAX_DEPTH) return this.#refuse(`is nested over ${MAX_DEPTH} deep`);
    if (values <= (members.has('result.tools') ? MAX_LISTED_VALUES : MAX_VALUES)) return bytes.toString();
    const structured = members.get('result.structuredContent');
    if (!structured || values - structured.values > MAX_VALUES) return this.#refuse('has too many parts');
    // It is kept as the JSON text that it came as, which costs little to carry and to store.
    const rest = `${bytes.toString('utf8', 0, structured.start)}{}${bytes.toString('utf8', structured.end)}`;
    try {
      return withText(rest, bytes.toString('utf8', structured.start, structured.end));
    } catch {
      return this.#refuse('is malformed');
    }
  }

  #refuse(why: string): string | null {
    const { members } = this.#outline;
    const id = members.get('id')?.json;
    if (this.#refused || !id || members.has('method')) return null;
    this.#refused = true;
    return `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify({ code: TOO_LARGE, message: `Its answer ${why}` })}}`;
  }
}

function withText(message: string, json: string): string {
  const { result, ...envelope } = JSON.parse(message);
  const { structuredContent: _emptied, content = [], ...rest } = result;
  // The protocol asks a server to give the same JSON as text, which is then about as long or longer.
  const texts: { text?: string }[] = content;
  const hasCopy = texts.some(({ text = '' }) => /^\s*[[{]/.test(text) && text.length > json.length * 0.8);
  const parts = hasCopy ? content : [...content, { type: 'text', text: json }];
  return JSON.stringify({ ...envelope, result: { ...rest, content: parts } });
}
