import { messageOf, ToolRefusal } from '../errors.ts';
import { type Definitions, DocxText, levelOf, local, wordAttribute } from './docx-text.ts';
import { type MarkupReader, readMarkup } from './markup.ts';
import type { Pieces } from './pieces.ts';
import { type ZipEntry, zipEntries } from './zip.ts';

const MAX_UNPACKED_BYTES = 200_000_000;
/** Links, lists and styles are held in memory while the text is read. */
const MAX_DEFINITION_BYTES = 10_000_000;
const PARTS = /^word\/(?:_rels\/)?(?:document\d?|footnotes|endnotes|numbering|styles)\.xml(?:\.rels)?$/;
const XML = { xmlMode: true };

/** The text, with list marks, table rows, links and notes. It is unpacked as it is read, and never held whole. */
export async function* readDocx(bytes: Buffer): Pieces {
  try {
    const parts = zipEntries(bytes, PARTS);
    const main = [...parts.keys()].find((name) => name.startsWith('word/document'));
    if (!main) throw new Error('it has no main part');
    if ([...parts.values()].reduce((sum, { size }) => sum + size, 0) > MAX_UNPACKED_BYTES) {
      throw new ToolRefusal('too_large', 'it unpacks to over 200 MB');
    }
    const lists = await readLists(parts);
    for (const name of [main, 'word/footnotes.xml', 'word/endnotes.xml']) {
      const part = parts.get(name);
      if (!part) continue;
      const links = await readLinks(parts.get(`${name.replace('/', '/_rels/')}.rels`));
      yield* readMarkup(part.text(), new DocxText({ ...lists, links }), XML);
    }
  } catch (error) {
    if (error instanceof ToolRefusal) throw error;
    throw new ToolRefusal('unreadable', `the DOCX file is damaged (${messageOf(error)})`);
  }
}

async function scan(part: ZipEntry | undefined, open: MarkupReader['open']): Promise<void> {
  if (!part) return;
  if (part.size > MAX_DEFINITION_BYTES) {
    throw new ToolRefusal('too_large', 'its list of links, numbers or styles unpacks to over 10 MB');
  }
  for await (const _nothing of readMarkup(part.text(), { open }, XML));
}

async function readLinks(part: ZipEntry | undefined): Promise<Definitions['links']> {
  const links: Definitions['links'] = new Map();
  await scan(part, (_name, { Id, Target, TargetMode }) => {
    if (Id && Target && TargetMode === 'External') links.set(Id, Target);
  });
  return links;
}

async function readLists(parts: Map<string, ZipEntry>): Promise<Omit<Definitions, 'links'>> {
  const shapes = new Map<string, Map<number, number>>();
  const starts: Definitions['starts'] = new Map();
  let [levels, level, id] = [new Map<number, number>(), 0, ''];
  await scan(parts.get('word/numbering.xml'), (tag, attributes) => {
    const name = local(tag);
    const value = wordAttribute(attributes, 'val') ?? '';
    if (name === 'abstractNum') {
      levels = new Map();
      shapes.set(wordAttribute(attributes, 'abstractNumId') ?? '', levels);
    } else if (name === 'num') id = wordAttribute(attributes, 'numId') ?? '';
    else if (name === 'abstractNumId') {
      levels = new Map(shapes.get(value));
      starts.set(id, levels);
    } else if (name === 'lvl' || name === 'lvlOverride') level = levelOf(wordAttribute(attributes, 'ilvl'));
    else if (name === 'start' || (name === 'startOverride' && levels.has(level))) levels.set(level, Number(value) || 0);
    else if (name === 'numFmt' && (value === 'bullet' || value === 'none')) levels.delete(level);
    else if (name === 'numFmt' && !levels.has(level)) levels.set(level, 1);
  });

  const listOfStyle: Definitions['listOfStyle'] = new Map();
  await scan(parts.get('word/styles.xml'), (tag, attributes) => {
    if (local(tag) === 'style') id = wordAttribute(attributes, 'styleId') ?? '';
    // A heading's number counts the headings above it, which a list's does not.
    else if (local(tag) === 'numId' && !/^(?:heading)?\d$/i.test(id))
      listOfStyle.set(id, wordAttribute(attributes, 'val') ?? '');
  });
  return { starts, listOfStyle };
}
