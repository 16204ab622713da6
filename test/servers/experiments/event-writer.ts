import { checksum } from '../../../servers/experiments/read/tf-records.ts';

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) | 128, ...varint(Math.floor(value / 128))];
}

const nested = (field: number, bytes: number[]): number[] => [(field << 3) | 2, ...varint(bytes.length), ...bytes];

export function record(data: Uint8Array): Buffer {
  const bytes = Buffer.alloc(data.length + 16);
  bytes.writeUInt32LE(data.length);
  bytes.writeUInt32LE(checksum(bytes, 0, 8), 8);
  bytes.set(data, 12);
  bytes.writeUInt32LE(checksum(data, 0, data.length), data.length + 12);
  return bytes;
}

/** One scalar as PyTorch writes it, for files that are too large or too many to keep as fixtures. */
export function eventRecord(step: number, tag: string, value: number): Buffer {
  const time = new Uint8Array(Float64Array.of(1.8e9 + step).buffer);
  const scalar = [...nested(1, [...Buffer.from(tag)]), 0x15, ...new Uint8Array(Float32Array.of(value).buffer)];
  return record(Uint8Array.from([0x09, ...time, 0x10, ...varint(step), ...nested(5, nested(1, scalar))]));
}

export function eventFile(tag: string, values: number[], firstStep = 1): Buffer {
  return Buffer.concat(values.map((value, at) => eventRecord(firstStep + at, tag, value)));
}
