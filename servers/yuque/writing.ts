import { createHash } from 'node:crypto';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';
import { ApiRefusal } from '../common/json-api.ts';
import { type Book, type Content, type Document, PUBLIC_CODES } from './book.ts';
import type { Contents } from './contents.ts';
import type { YuqueSettings } from './contract/settings.ts';
import { VISIBILITIES, type Visibility, type YuqueArguments, type YuqueOutput } from './contract/tools.ts';
import { mustFind } from './reading.ts';
import type { Recorder } from './record.ts';

/** Yuque does not document which of these a slug that is taken gets. */
const CONFLICTS = [400, 409, 422];

export interface Writer {
  book: Book;
  contents: Contents;
  /** Null when the server runs alone. */
  recorder: Recorder | null;
}

export async function createDraft(
  book: Book,
  args: YuqueArguments<'create_draft'>,
): Promise<YuqueOutput<'create_draft'>> {
  const { document, created } = await findOrCreate(book, contentOf(args, 'private'));
  if (!created && args.slug && !holds(document, args)) {
    throw new ToolRefusal('exists', `${book.urlOf(document)} is another document. Choose another slug.`);
  }
  return { ...described(book, document, 'private'), created };
}

export async function publish(
  { book, contents, recorder }: Writer,
  args: YuqueArguments<'publish'>,
  settings: Pick<YuqueSettings, 'visibility' | 'tocParent'>,
): Promise<YuqueOutput<'publish'>> {
  const content = contentOf(args, args.visibility ?? settings.visibility);
  // Looked up first, so that a wrong setting publishes nothing.
  const parent = settings.tocParent ? await contents.parent(book, settings.tocParent) : undefined;
  let writing: ReturnType<typeof put> | undefined;
  const write = (): ReturnType<typeof put> => (writing ??= put(book, content));
  await recorder?.publishing(content.slug, {
    async isOut({ isFirst }) {
      const there = await book.find(content.slug);
      return there !== null && (isFirst || holds(there, content));
    },
    put: async () => book.urlOf((await write()).document),
  });
  const { document, created, isLaterVersion } = await write();
  await finishing(`${book.urlOf(document)} is published, but may be missing from the table of contents`, () =>
    contents.list(book, document, parent, isLaterVersion),
  );
  return { ...described(book, document, content.visibility), created };
}

export async function withdraw(
  { book, contents, recorder }: Writer,
  { slug }: YuqueArguments<'withdraw'>,
): Promise<YuqueOutput<'withdraw'>> {
  const document = await book.makePrivate(await mustFind(book, slug));
  await recorder?.withdrawn(slug);
  const unlisted = await finishing(
    `${book.urlOf(document)} is private now, but may still be in the table of contents`,
    () => contents.unlist(book, document),
  );
  return { ...described(book, document, 'private'), unlisted };
}

async function put(
  book: Book,
  content: Content,
): Promise<{ document: Document; created: boolean; isLaterVersion: boolean }> {
  const { document: there, created } = await findOrCreate(book, content);
  const isLaterVersion = !created && !holds(there, content);
  return { document: created ? there : await book.replace(there, content), created, isLaterVersion };
}

function holds(document: Document, { title, body }: Pick<Content, 'title' | 'body'>): boolean {
  return document.title === title && document.body.trim() === body.trim();
}

/** The slug is what finds the document again after a lost reply, so the same arguments always give the same one. */
function contentOf({ title, body, slug }: YuqueArguments<'create_draft'>, visibility: Visibility): Content {
  const digest = createHash('sha256')
    .update(JSON.stringify([title, body]))
    .digest('hex');
  return { title, body, slug: slug ?? `errand-${digest.slice(0, 16)}`, visibility };
}

async function findOrCreate(book: Book, content: Content): Promise<{ document: Document; created: boolean }> {
  const found = await book.find(content.slug);
  if (found) return { document: found, created: false };
  try {
    return { document: await book.create(content), created: true };
  } catch (error) {
    const late = error instanceof ApiRefusal && CONFLICTS.includes(error.status) ? await book.find(content.slug) : null;
    if (!late) throw error;
    return { document: late, created: false };
  }
}

/** A refusal says that nothing was changed, which is no longer true here. */
async function finishing<Result>(state: string, rest: () => Promise<Result>): Promise<Result> {
  try {
    return await rest();
  } catch (error) {
    throw new Error(`${state}. It is safe to try again. ${messageOf(error)}`);
  }
}

/** The visibility is the one that Yuque reports, since a plan or a book may not allow the one that was asked for. */
function described(book: Book, document: Document, asked: Visibility): Omit<YuqueOutput<'publish'>, 'created'> {
  const visibility = VISIBILITIES.find((name) => PUBLIC_CODES[name] === document.public) ?? asked;
  return { id: document.id, slug: document.slug, title: document.title, url: book.urlOf(document), visibility };
}
