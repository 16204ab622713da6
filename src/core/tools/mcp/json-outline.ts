const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\,:{}[]');
/** Only a message's own members, and those of its result, are named. */
const NAMED_DEPTH = 2;
const MAX_NOTED_LENGTH = 64;
const MAX_MEMBERS = 100;

/** Where a member's value lies among the bytes. */
export interface Member {
  start: number;
  end: number;
  /** Roughly how many values it holds. */
  values: number;
  /** The value itself, as JSON, if it is a short string or number. */
  json: string;
}

/** Follows the shape of one JSON message as its bytes arrive, without keeping or parsing them. */
export class JsonOutline {
  length = 0;
  /** Roughly. The time and memory that parsing takes go by this, far more than by the length. */
  values = 0;
  deepest = 0;
  /** By path, such as `id` or `result.content`. Only those that have ended. */
  readonly members = new Map<string, Member>();
  #depth = 0;
  #inString = false;
  #escaped = false;
  /** The start of what has come since the last punctuation. */
  #token = '';
  /** By depth, the members that are being read. */
  readonly #open: ({ path: string; start: number; values: number } | undefined)[] = [];

  add(bytes: Uint8Array): void {
    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index] as number;
      if (!this.#inString && this.#punctuates(byte, this.length + index)) {
        this.#token = '';
        continue;
      }
      if (this.#escaped) this.#escaped = false;
      else if (byte === BACKSLASH) this.#escaped = true;
      else if (byte === QUOTE) this.#inString = !this.#inString;
      if (this.#depth <= NAMED_DEPTH && this.#token.length < MAX_NOTED_LENGTH) this.#token += String.fromCharCode(byte);
    }
    this.length += bytes.length;
  }

  #punctuates(byte: number, at: number): boolean {
    switch (byte) {
      case OPEN_OBJECT:
      case OPEN_LIST:
        this.values += 1;
        this.deepest = Math.max(this.deepest, ++this.#depth);
        return true;
      case COLON:
        this.#beginMember(at + 1);
        return true;
      case COMMA:
        this.#endMember(at);
        this.values += 1;
        return true;
      case CLOSE_OBJECT:
      case CLOSE_LIST:
        this.#endMember(at);
        this.#depth -= 1;
        return true;
      default:
        return false;
    }
  }

  #beginMember(start: number): void {
    if (this.#depth < 1 || this.#depth > NAMED_DEPTH) return;
    // A result with a great many members must not crowd out the id that follows it.
    if (this.members.size >= (this.#depth === 1 ? 2 * MAX_MEMBERS : MAX_MEMBERS)) return;
    const name = this.#token.trim().slice(1, -1);
    const path = this.#depth === 1 ? name : `${this.#open[1]?.path}.${name}`;
    this.#open[this.#depth] = { path, start, values: this.values };
  }

  #endMember(end: number): void {
    const open = this.#open[this.#depth];
    if (!open) return;
    this.#open[this.#depth] = undefined;
    this.members.set(open.path, {
      start: open.start,
      end,
      values: this.values - open.values,
      json: this.#token.trim(),
    });
  }
}
