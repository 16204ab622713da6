import { posix } from 'node:path';
import { giveWay } from '../async/give-way.ts';
import { messageOf, ToolRefusal } from '../errors.ts';
import { kindOfFormat, type NumberKind } from './cell-formats.ts';
import { local } from './docx-text.ts';
import { type Attributes, type MarkupReader, readMarkup } from './markup.ts';
import type { Pieces } from './pieces.ts';
import { type CellDefinitions, placeOf, SheetCells, type SheetRow, StringText } from './sheet-cells.ts';
import { type ZipEntry, zipEntries } from './zip.ts';

const XML = { xmlMode: true };
const MAX_SHEETS = 500;
/** Texts, styles, links and merged cells are held in memory while a sheet is read. */
const MAX_DEFINITION_BYTES = 20 * 2 ** 20;
const END_OF_CELLS = /<\/(?:\w{1,9}:)?sheetData>/;

export class WorkbookError extends Error {
  override readonly name = 'WorkbookError';
  /** `other_format` is .xls, .xlsb, .ods or Numbers. */
  readonly kind: 'other_format' | 'encrypted' | 'damaged' | 'too_large';

  constructor(kind: WorkbookError['kind'], detail = '') {
    super(detail);
    this.kind = kind;
  }
}

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** Unpacked as they are read. `linkAt` gives the address behind a cell's text. */
  rows(): AsyncIterable<SheetRow & { linkAt(column: number): string | undefined }>;
}

type Parts = Map<string, ZipEntry>;
type Relations = Map<string, { type: string; target: string }>;

/** The sheets of an .xlsx file, in order. Whatever is wrong with it, now or in a sheet, is a `WorkbookError`. */
export async function openWorkbook(given: Uint8Array, maxUnpackedBytes: number): Promise<Sheet[]> {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.length);
  if (bytes.toString('latin1', 0, 2) !== 'PK')
    throw new WorkbookError(bytes.includes('EncryptedPackage', 0, 'utf16le') ? 'encrypted' : 'other_format');
  try {
    return await readSheets(zipEntries(bytes, /^xl\/.*\.(?:xml|rels)$/), maxUnpackedBytes);
  } catch (error) {
    throw asWorkbookError(error);
  }
}

function asWorkbookError(error: unknown): WorkbookError {
  if (error instanceof WorkbookError) return error;
  return new WorkbookError(error instanceof ToolRefusal ? 'too_large' : 'damaged', messageOf(error));
}

async function readSheets(parts: Parts, maxUnpackedBytes: number): Promise<Sheet[]> {
  const main = [...parts.keys()].find((name) => /^xl\/workbook\d*\.xml$/.test(name));
  if (!main) throw new WorkbookError('other_format');
  const relations = await readRelations(parts, main);
  const pathOf = (target = ''): string => posix.resolve('/xl', target).slice(1).toLowerCase();
  const partOfType = (type: string): ZipEntry | undefined =>
    parts.get(pathOf([...relations.values()].find((it) => it.type === type)?.target));

  const listed: { name: string; isHidden: boolean; path: string }[] = [];
  let [is1904, isStale] = [false, false];
  await scan(parts.get(main), (tag, attributes) => {
    const isOn = (name: string): boolean => /^(1|true)$/.test(attributes[name] ?? '');
    if (tag === 'workbookPr') is1904 ||= isOn('date1904');
    if (tag === 'calcPr') isStale = isOn('fullCalcOnLoad');
    if (tag !== 'sheet') return;
    const { name = '', state = 'visible' } = attributes;
    const relation = relations.get(relationId(attributes));
    if (!relation) throw new Error('a sheet is missing');
    if (relation.type !== 'worksheet') return;
    if (listed.push({ name, isHidden: state !== 'visible', path: pathOf(relation.target) }) > MAX_SHEETS)
      throw new WorkbookError('too_large');
  });

  // A part is refused if it holds more than the archive states, so these sizes can be trusted before unpacking.
  const [strings, styles] = [partOfType('sharedStrings'), partOfType('styles')];
  const needed = listed.flatMap(({ path }) => [parts.get(path), parts.get(relationsPath(path))]);
  if ([strings, styles, ...needed].reduce((sum, part) => sum + (part?.size ?? 0), 0) > maxUnpackedBytes)
    throw new WorkbookError('too_large');

  const definitions = { strings: await readStrings(strings), kinds: await readKinds(styles), is1904, isStale };
  // One long text can be named by every cell, and one cell can stand after thousands of empty ones.
  let left = maxUnpackedBytes;
  return listed.map(({ name, isHidden, path }) => ({
    name,
    isHidden,
    async *rows() {
      try {
        for await (const row of readRows(parts, path, definitions)) {
          left -= row.cells.reduce((sum, cell) => sum + cell.length + 1, 0);
          if (left < 0) throw new WorkbookError('too_large');
          yield row;
        }
      } catch (error) {
        throw asWorkbookError(error);
      }
    },
  }));
}

async function* readRows(parts: Parts, path: string, definitions: CellDefinitions): ReturnType<Sheet['rows']> {
  const part = parts.get(path);
  if (!part) throw new Error('a sheet is missing');
  const { mergedUntil, links } = await readOverlays(part, await readRelations(parts, path));
  const reader = new SheetCells(definitions);
  // A cell that is merged downwards, such as a model's name beside its results, holds for each of its rows.
  const carried = new Map<number, { text: string; until: number }>();
  for await (const _nothing of readMarkup(part.text(), reader, XML)) {
    for (const { row, cells } of reader.rows.splice(0)) {
      await giveWay();
      cells.forEach((text, column) => {
        const until = mergedUntil.get(`${row} ${column}`);
        if (until) carried.set(column, { text, until });
      });
      for (const [column, { text, until }] of carried) {
        if (row > until) carried.delete(column);
        else cells[column] ??= text;
      }
      yield { row, cells: Array.from(cells, (text) => text ?? ''), linkAt: (column) => links.get(`${row} ${column}`) };
    }
  }
}

/** Merges and links are listed after the cells, and are needed before them. */
async function readOverlays(sheet: ZipEntry, relations: Relations) {
  const [mergedUntil, links] = [new Map<string, number>(), new Map<string, string>()];
  await parse(afterCells(sheet.text()), {
    open(tag, attributes) {
      if (!/^(mergeCell|hyperlink)$/.test(local(tag))) return;
      const [from = '', to = from] = (attributes.ref ?? '').split(':');
      const [{ row, column }, last] = [placeOf(from), placeOf(to)];
      const target = relations.get(relationId(attributes))?.target;
      if (target) links.set(`${row} ${column}`, attributes.location ? `${target}#${attributes.location}` : target);
      else if (local(tag) === 'mergeCell' && last.column === column) mergedUntil.set(`${row} ${column}`, last.row);
    },
  });
  return { mergedUntil, links };
}

async function* afterCells(pieces: Pieces): Pieces {
  let [before, length] = ['', 0];
  for await (const piece of pieces) {
    await giveWay();
    const text = length > 0 ? piece : before + piece;
    const start = length > 0 ? 0 : text.search(END_OF_CELLS);
    before = text.slice(-30);
    if (start < 0) continue;
    length += text.length;
    if (length > MAX_DEFINITION_BYTES) throw new WorkbookError('too_large');
    yield text.slice(start);
  }
}

function relationsPath(path: string): string {
  return `${posix.dirname(path)}/_rels/${posix.basename(path)}.rels`;
}

function relationId(attributes: Attributes): string {
  return Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1] ?? '';
}

async function readRelations(parts: Parts, path: string): Promise<Relations> {
  const relations: Relations = new Map();
  await scan(parts.get(relationsPath(path)), (_tag, { Id, Type, Target }) => {
    if (Id && Type && Target) relations.set(Id, { type: posix.basename(Type), target: Target });
  });
  return relations;
}

async function readStrings(part: ZipEntry | undefined): Promise<string[]> {
  const strings: string[] = [];
  const string = new StringText();
  await scan(part, (tag) => string.enter(tag, true), {
    text: (text) => string.add(text),
    close: (tag) => (local(tag) === 'si' ? strings.push(string.take()) : string.enter(local(tag), false)),
  });
  return strings;
}

/** By the index of a cell's style. */
async function readKinds(part: ZipEntry | undefined): Promise<NumberKind[]> {
  const codes = new Map<string, string>();
  const kinds: NumberKind[] = [];
  let section = '';
  await scan(part, (tag, { numFmtId = '0', formatCode = '' }) => {
    if (/^(numFmts|cellStyleXfs|cellXfs|dxfs)$/.test(tag)) section = tag;
    if (tag === 'numFmt' && section === 'numFmts') codes.set(numFmtId, formatCode);
    if (tag === 'xf' && section === 'cellXfs') kinds.push(kindOfFormat(numFmtId, codes.get(numFmtId)));
  });
  return kinds;
}

/** `open` gets each tag without its prefix. */
async function scan(part: ZipEntry | undefined, open: MarkupReader['open'], more: Partial<MarkupReader> = {}) {
  if (!part) return;
  if (part.size > MAX_DEFINITION_BYTES) throw new WorkbookError('too_large');
  await parse(part.text(), { ...more, open: (tag, attributes) => open(local(tag), attributes) });
}

async function parse(pieces: Pieces, reader: MarkupReader): Promise<void> {
  for await (const _nothing of readMarkup(pieces, reader, XML));
}
