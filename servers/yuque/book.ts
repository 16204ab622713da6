import { z } from 'zod';
import { callApi, type JsonApi, nullIfMissing } from '../common/json-api.ts';
import type { YuqueSettings } from './contract/settings.ts';
import type { Visibility } from './contract/tools.ts';

export const PUBLIC_CODES: Record<Visibility, number> = { private: 0, public: 1, organisation: 2 };

const ADVICE = {
  401: 'Check publish.yuque.token and its scopes.',
  403: "The token's owner may not do this in the book.",
  404: 'Check publish.yuque.book and publish.yuque.url.',
  429: 'Its rate limit is used up. Try again later.',
};

const documentSchema = z.object({
  id: z.int(),
  slug: z.string(),
  title: z.string().catch(''),
  public: z.int().optional().catch(undefined),
  body: z.string().catch(''),
  body_html: z.string().catch(''),
});
const entrySchema = z.object({
  uuid: z.string().catch(''),
  title: z.string().catch(''),
  // A heading has an empty string here.
  doc_id: z.int().optional().catch(undefined),
  /** The older name of `doc_id`. */
  id: z.int().optional().catch(undefined),
});
const hitSchema = z.object({ id: z.int(), title: z.string(), summary: z.string().catch(''), url: z.string() });
const hitsSchema = z.object({ data: z.array(hitSchema), meta: z.object({ total: z.int() }) });

export type Document = z.output<typeof documentSchema>;
export type Entry = z.output<typeof entrySchema>;

export interface Content {
  title: string;
  body: string;
  slug: string;
  visibility: Visibility;
}

/** The API calls on the configured book, for the length of one tool call. */
export class Book {
  readonly site: string;
  /** `group/book`, or its number where the site does not tell its name. */
  readonly name: string;
  readonly #api: JsonApi;
  readonly #path: string;

  static async open(settings: YuqueSettings, signal: AbortSignal): Promise<Book> {
    const { url, book, token, timeoutSeconds } = settings;
    const headers = { 'x-auth-token': token };
    const api = { name: 'Yuque', base: `${url}/api/v2`, headers, timeoutSeconds, advice: ADVICE, signal };
    if (book.includes('/')) return new Book(api, settings, book);
    // Links and searches need the name, which a number does not give.
    const named = z.object({ data: z.object({ namespace: z.string() }) });
    const found = await callApi(api, { path: `/repos/${book}` }, named).catch(nullIfMissing);
    return new Book(api, settings, found?.data.namespace ?? book);
  }

  private constructor(api: JsonApi, { url, book }: YuqueSettings, name: string) {
    this.site = url;
    this.name = name;
    this.#api = api;
    this.#path = `/repos/${book}`;
  }

  urlOf({ slug }: Document): string {
    return `${this.site}/${this.name}/${encodeURIComponent(slug)}`;
  }

  search(words: string, page: number): Promise<z.output<typeof hitsSchema>> {
    const query = new URLSearchParams({ q: words, type: 'doc', scope: this.name, page: String(page) });
    return callApi(this.#api, { path: `/search?${query}` }, hitsSchema);
  }

  find(idOrSlug: string): Promise<Document | null> {
    return this.#document({ path: `/docs/${encodeURIComponent(idOrSlug)}` }).catch(nullIfMissing);
  }

  create(content: Content): Promise<Document> {
    return this.#document({ method: 'POST', path: '/docs', body: fieldsOf(content) });
  }

  replace({ id }: Document, content: Content): Promise<Document> {
    return this.#document({ method: 'PUT', path: `/docs/${id}`, body: fieldsOf(content) });
  }

  makePrivate({ id }: Document): Promise<Document> {
    return this.#document({ method: 'PUT', path: `/docs/${id}`, body: { public: PUBLIC_CODES.private } });
  }

  async contents(): Promise<Entry[]> {
    return (await callApi(this.#api, { path: `${this.#path}/toc` }, z.object({ data: z.array(entrySchema) }))).data;
  }

  async list({ id }: Document, parent: string | undefined): Promise<void> {
    await this.#changeContents({
      action: 'appendNode',
      action_mode: 'child',
      type: 'DOC',
      doc_ids: [id],
      target_uuid: parent,
    });
  }

  /** With `child` in place of `sibling`, Yuque would remove the entries under it too. */
  async unlist({ uuid }: Entry): Promise<void> {
    await this.#changeContents({ action: 'removeNode', action_mode: 'sibling', node_uuid: uuid });
  }

  #changeContents(body: object): Promise<unknown> {
    return callApi(this.#api, { method: 'PUT', path: `${this.#path}/toc`, body }, z.object({}));
  }

  async #document(request: Parameters<typeof callApi>[1]): Promise<Document> {
    const inBook = { ...request, path: this.#path + request.path };
    return (await callApi(this.#api, inBook, z.object({ data: documentSchema }))).data;
  }
}

/** Without `public`, a new document takes the book's visibility and an updated one turns private. */
function fieldsOf({ visibility, ...fields }: Content): object {
  return { ...fields, format: 'markdown', public: PUBLIC_CODES[visibility] };
}
