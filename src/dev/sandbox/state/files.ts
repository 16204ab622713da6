import { randomId } from '../identity.ts';
import type { SandboxFile } from '../model.ts';
import type { Store } from './store.ts';
import type { Table } from './table.ts';

export class Files {
  /** Uploads that the app has begun and not completed, by file id. */
  readonly uploads = new Map<string, { name: string; content?: Buffer }>();
  readonly #store: Store;
  readonly #files: Table<SandboxFile>;

  constructor(store: Store) {
    this.#store = store;
    this.#files = store.table('files');
  }

  add(source: { id?: string; name: string; title?: string; user: string; content: Buffer }): SandboxFile {
    const { id = randomId('F'), name, title = name, user, content } = source;
    const file = { id, name, title, user, size: content.length };
    this.#store.saveBlob(id, content);
    this.#files.set(id, file);
    return file;
  }

  get(id: string): SandboxFile | undefined {
    return this.#files.get(id);
  }

  content(id: string): Buffer {
    if (!this.get(id)) throw new Error(`The sandbox has no file ${id}.`);
    return this.#store.blob(id);
  }
}
