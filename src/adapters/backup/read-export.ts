import type { z } from 'zod';
import { MIGRATIONS } from '../../core/database/migrate.ts';
import { SetupError } from '../../lib/errors.ts';
import {
  bytesSchema,
  Checksum,
  type FileHeading,
  FORMAT,
  FORMAT_VERSION,
  fileHeadingSchema,
  type Header,
  type Heading,
  headerSchema,
  headingSchema,
  isSafeName,
  type OnProgress,
  trailerSchema,
} from './format.ts';

const MAX_HEADER_BYTES = 1_000_000;
const MAX_LINE_BYTES = 200_000_000;
const BATCH_CHARACTERS = 1_000_000;

export interface Loader {
  begin(header: Header): Promise<void>;
  table(heading: Heading): Promise<void>;
  /** Each is a line of JSON. */
  rows(lines: string[]): Promise<void>;
  file(heading: FileHeading): Promise<void>;
  /** The next piece of the latest file. */
  bytes(piece: Uint8Array): Promise<void>;
}

const notAnExport = (): SetupError => new SetupError('It is not an export of Errand. "errand export FILE" makes one.');
export const damaged = (how: string): SetupError => new SetupError(`It is damaged: ${how}.`);

/** Checks a whole export, and hands it to `loader` on the way. Nothing is known to be sound until it has resolved. */
export async function readExport(
  bytes: AsyncIterable<Uint8Array>,
  onProgress: OnProgress,
  loader?: Loader,
): Promise<Header> {
  const checksum = new Checksum();
  let header: Header | undefined;
  let ended = false;
  let rows = 0;
  let batch = { lines: [] as string[], characters: 0 };
  const flush = async (total: number): Promise<void> => {
    if (batch.lines.length > 0) await loader?.rows(batch.lines);
    rows += batch.lines.length;
    batch = { lines: [], characters: 0 };
    onProgress(rows, total);
  };

  for await (const line of linesOf(bytes)) {
    if (ended) throw damaged('there is more after its checksum');
    if (!header) {
      header = readHeader(line);
      await loader?.begin(header);
    } else if (line.startsWith('[')) {
      batch.lines.push(line);
      batch.characters += line.length;
      if (batch.characters > BATCH_CHARACTERS) await flush(header.rows);
    } else if (line.startsWith('{"file":') || line.startsWith('{"bytes":')) {
      await flush(header.rows);
      await readFileLine(line, loader);
    } else {
      await flush(header.rows);
      const trailer = parse(trailerSchema, line);
      const heading = parse(headingSchema, line);
      if (heading) await loader?.table(heading);
      else if (!trailer) throw damaged(`the line after row ${rows} is cut short or garbled`);
      else if (trailer.sha256 !== checksum.digest()) throw damaged('its contents do not match its checksum');
      ended = !heading;
    }
    if (!ended) checksum.add(line);
  }
  if (!header) throw new SetupError('It is empty.');
  if (!ended) throw damaged(`it is cut short, at row ${rows + batch.lines.length} of ${header.rows}`);
  if (rows !== header.rows) throw damaged(`it has ${rows} rows, and should have ${header.rows}`);
  return header;
}

async function readFileLine(line: string, loader: Loader | undefined): Promise<void> {
  const piece = parse(bytesSchema, line);
  if (piece) return loader?.bytes(Buffer.from(piece.bytes, 'base64'));
  const heading = parse(fileHeadingSchema, line);
  if (!heading) throw damaged('a line of one of its files is cut short or garbled');
  if (!isSafeName(heading.file)) throw damaged(`its file ${JSON.stringify(heading.file)} is outside Errand's folders`);
  await loader?.file(heading);
}

function readHeader(line: string): Header {
  const stated = parse(headerSchema.pick({ format: true }).loose(), line);
  if (!stated)
    throw line.startsWith(`{"format":"${FORMAT}"`) ? damaged('its first line is cut short or garbled') : notAnExport();
  if (Number(stated.version) > FORMAT_VERSION) {
    throw new SetupError(
      `It was written by a newer Errand, in format version ${Number(stated.version)}; this one reads up to version ${FORMAT_VERSION}. Upgrade Errand.`,
    );
  }
  const header = parse(headerSchema, line);
  if (!header) throw damaged('its first line is garbled');
  if (header.migrations.slice(0, MIGRATIONS.length).some((name, at) => name !== MIGRATIONS[at])) {
    throw damaged("its migrations are not Errand's");
  }
  if (header.migrations.length > MIGRATIONS.length) {
    throw new SetupError('It was written by a newer Errand, whose tables this one does not know. Upgrade Errand.');
  }
  return header;
}

function parse<Value>(schema: z.ZodType<Value>, line: string): Value | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** Those that are not blank. `readline` would also end a line at U+2028, and has no limit. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let pieces: Uint8Array[] = [];
  let size = 0;
  let first = true;
  const take = (): string[] => {
    // This drops a byte order mark and a carriage return too.
    const line = Buffer.concat(pieces).toString().trim();
    pieces = [];
    size = 0;
    first &&= line === '';
    return line === '' ? [] : [line];
  };
  for await (const chunk of bytes) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      pieces.push(chunk.subarray(start, end));
      start = end + 1;
      yield* take();
    }
    pieces.push(chunk.subarray(start));
    size += chunk.length - start;
    if (first && size > MAX_HEADER_BYTES) throw notAnExport();
    if (size > MAX_LINE_BYTES) throw damaged('a line is over the limit of 200 MB');
  }
  yield* take();
}
