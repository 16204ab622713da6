import { ToolRefusal } from '../../src/lib/errors.ts';
import { ApiRefusal } from '../common/json-api.ts';
import type { Book, Document, Entry } from './book.ts';

/** How a site answers a kind of call that it does not serve. */
const NOT_SERVED = [400, 404, 405, 422];

/** Gives each published document one entry in the table of contents, also on a site that only lets entries be added. */
export class Contents {
  readonly #listed = new Set<number>();

  /** The uuid of the entry with this title or uuid. */
  async parent(book: Book, wanted: string): Promise<string> {
    const entries = await book.contents().catch(nullIfNotServed);
    if (!entries) return wanted;
    const parent = entries.find(({ uuid }) => uuid === wanted) ?? entries.find(({ title }) => title === wanted);
    if (parent) return parent.uuid;
    const advice = 'Add it in Yuque, or correct publish.yuque.tocParent.';
    throw new ToolRefusal('not_found', `The book's table of contents has no entry "${wanted}". ${advice}`);
  }

  /** Where the table cannot be read, a document that replaced an earlier version is taken to be in it. */
  async list(book: Book, document: Document, parent: string | undefined, isLaterVersion: boolean): Promise<void> {
    const before = await entriesOf(book, document);
    const isListed = before ? before.length > 0 : isLaterVersion || this.#listed.has(document.id);
    if (!isListed) await book.list(document, parent);
    if (!before) return void this.#listed.add(document.id);
    // An earlier call that got no answer may have arrived late.
    await remove(book, (isListed ? before : ((await entriesOf(book, document)) ?? [])).slice(1));
  }

  /** False if the site would not take its entry out. */
  async unlist(book: Book, document: Document): Promise<boolean> {
    const entries = await entriesOf(book, document);
    return entries !== null && remove(book, entries);
  }
}

async function entriesOf(book: Book, { id }: Document): Promise<Entry[] | null> {
  const entries = await book.contents().catch(nullIfNotServed);
  return entries?.filter((entry) => (entry.doc_id ?? entry.id) === id) ?? null;
}

async function remove(book: Book, entries: Entry[]): Promise<boolean> {
  for (const entry of entries) if ((await book.unlist(entry).catch(nullIfNotServed)) === null) return false;
  return true;
}

function nullIfNotServed(error: unknown): null {
  if (error instanceof ApiRefusal && NOT_SERVED.includes(error.status)) return null;
  throw error;
}
