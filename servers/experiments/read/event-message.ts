/** Field numbers, from TensorFlow's event.proto, summary.proto and tensor.proto. */
const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5, sessionLog: 7 };
const VALUE = { tag: 1, simpleValue: 2, tensor: 8, metadata: 9 };
const TENSOR = { type: 1, shape: 2, content: 4, float: 5, double: 6, int: 7, int64: 10, half: 13 };
const TYPE = { float: 1, double: 2, int32: 3, int64: 9, bfloat16: 14, half: 19 };
const WIRE = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 };
const SESSION_START = 1;

export interface Event {
  second: number;
  step: number;
  /** A writer was opened, so the steps may go back to a checkpoint. */
  isStart: boolean;
  scalars: { tag: string; value: number }[];
}

/** Walks the fields of one Protocol Buffers message. */
class Fields {
  number = 0;
  /** Where the current field's value lies. */
  start = 0;
  end: number;
  readonly bytes: Buffer;
  readonly #limit: number;

  constructor(bytes: Buffer, start: number, limit: number) {
    this.bytes = bytes;
    this.end = start;
    this.#limit = limit;
  }

  next(): boolean {
    if (this.end >= this.#limit) return false;
    const key = this.#varint();
    const wire = key & 7;
    this.number = key >>> 3;
    const length = wire === WIRE.bytes ? this.#varint() : wire === WIRE.fixed64 ? 8 : wire === WIRE.fixed32 ? 4 : 0;
    this.start = this.end;
    if (wire === WIRE.varint) this.#varint();
    else this.end += length;
    return this.end <= this.#limit;
  }

  get size(): number {
    return this.end - this.start;
  }

  inner(): Fields {
    return new Fields(this.bytes, this.start, this.end);
  }

  /** The first field of that number within this one. */
  child(number: number): Fields | undefined {
    for (const inner = this.inner(); inner.next(); ) if (inner.number === number) return inner;
    return undefined;
  }

  integer(): number {
    // A negative number takes ten bytes, more than a double holds exactly.
    if (this.size < 10) return this.inner().#varint();
    let value = 0n;
    for (let at = this.start + 9; at >= this.start; at--) value = (value << 7n) | BigInt((this.bytes[at] ?? 0) & 0x7f);
    return Number(BigInt.asIntN(64, value));
  }

  text(): string {
    return this.bytes.toString('utf8', this.start, this.end);
  }

  #varint(): number {
    let value = 0;
    for (let scale = 1; this.end < this.#limit && scale < 2 ** 70; scale *= 128) {
      const byte = this.bytes[this.end++] as number;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) break;
    }
    return value;
  }
}

export function decodeEvent(bytes: Buffer, start: number, end: number): Event {
  const event: Event = { second: 0, step: 0, isStart: false, scalars: [] };
  for (const field = new Fields(bytes, start, end); field.next(); ) {
    if (field.number === EVENT.wallTime && field.size === 8) event.second = bytes.readDoubleLE(field.start);
    else if (field.number === EVENT.step) event.step = field.integer();
    else if (field.number === EVENT.fileVersion) event.isStart = true;
    else if (field.number === EVENT.sessionLog) event.isStart = field.child(1)?.integer() === SESSION_START;
    else if (field.number === EVENT.summary)
      for (const value = field.inner(); value.next(); ) addScalar(value.inner(), event);
  }
  return event;
}

function addScalar(field: Fields, { scalars }: Event): void {
  let tag = '';
  let value: number | null = null;
  while (field.next()) {
    if (field.number === VALUE.tag) tag = field.text();
    else if (field.number === VALUE.simpleValue && field.size === 4) value = field.bytes.readFloatLE(field.start);
    else if (field.number === VALUE.tensor) value = scalarIn(field.inner());
    // Other plugins, such as that for hyperparameters, store a dummy number.
    else if (field.number === VALUE.metadata && (field.child(1)?.child(1)?.text() ?? 'scalars') !== 'scalars') return;
  }
  if (value !== null) scalars.push({ tag, value });
}

/** Null unless the tensor holds one number. */
function scalarIn(field: Fields): number | null {
  let type = 0;
  let value: number | null = null;
  const { bytes } = field;
  while (field.next()) {
    const { number, start, size } = field;
    if (number === TENSOR.type) type = field.integer();
    else if (number === TENSOR.shape) {
      for (const dimension = field.inner(); dimension.next(); ) if (dimension.child(1)?.integer() !== 1) return null;
    } else if (number === TENSOR.int || number === TENSOR.int64) value = field.integer();
    else if (number === TENSOR.half) value = shortFloat(field.integer(), type);
    else if (number === TENSOR.content || number === TENSOR.float || number === TENSOR.double) {
      if (type === TYPE.float && size === 4) value = bytes.readFloatLE(start);
      else if (type === TYPE.double && size === 8) value = bytes.readDoubleLE(start);
      else if (type === TYPE.int32 && size === 4) value = bytes.readInt32LE(start);
      else if (type === TYPE.int64 && size === 8) value = Number(bytes.readBigInt64LE(start));
      else if ((type === TYPE.half || type === TYPE.bfloat16) && size === 2)
        value = shortFloat(bytes.readUInt16LE(start), type);
    }
  }
  return value;
}

function shortFloat(bits: number, type: number): number {
  const [fractionBits, bias] = type === TYPE.half ? [10, 15] : [7, 127];
  const exponent = (bits & 0x7fff) >> fractionBits;
  const fraction = (bits % 2 ** fractionBits) / 2 ** fractionBits;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 2 * bias + 1) return fraction > 0 ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias));
}
