import { pageOf } from '../../src/lib/documents/pieces.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import type { Book, Document } from './book.ts';
import type { YuqueArguments, YuqueOutput } from './contract/tools.ts';

const HITS_PER_PAGE = 20;
const LAST_PAGE = 100;

export async function search(book: Book, { query, page }: YuqueArguments<'search'>): Promise<YuqueOutput<'search'>> {
  const { data, meta } = await book.search(query, page);
  const unmarked = (text: string): string => text.replace(/<\/?em>/g, '');
  const hits = data.map(({ id, title, summary, url }) => ({
    id,
    title: unmarked(title),
    summary: unmarked(summary),
    url: URL.parse(url, book.site)?.href ?? url,
  }));
  const pages = Math.min(Math.max(1, Math.ceil(meta.total / HITS_PER_PAGE)), LAST_PAGE);
  return { hits, total: meta.total, page, pages };
}

export async function read(book: Book, { document, page }: YuqueArguments<'read'>): Promise<YuqueOutput<'read'>> {
  const found = await mustFind(book, keyOf(book, String(document)));
  const text = found.body || (await import('html-to-text')).convert(found.body_html, { wordwrap: false });
  return { id: found.id, slug: found.slug, title: found.title, url: book.urlOf(found), ...pageOf(text, page) };
}

export async function mustFind(book: Book, idOrSlug: string): Promise<Document> {
  const found = await book.find(idOrSlug);
  if (!found) throw new ToolRefusal('not_found', `The Yuque book ${book.name} has no document "${idOrSlug}".`);
  return found;
}

/** A team's site has its own host name, so only the path of an address is compared. It is never fetched. */
function keyOf(book: Book, given: string): string {
  const prefix = `/${book.name}/`;
  const path = URL.parse(given)?.pathname;
  const key = path?.startsWith(prefix) ? path.slice(prefix.length).replace(/\/(?:edit)?$/, '') : given;
  if (/^\w[\w.-]*$/.test(key)) return key;
  throw new ToolRefusal('outside_book', `Give the id, slug or address of a document in ${book.site}${prefix}.`);
}
