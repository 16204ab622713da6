import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Table } from './table.ts';

/** Where the sandbox keeps things, in a folder or in memory alone, and who hears of changes. */
export class Store {
  readonly #folder: string | undefined;
  readonly #blobs = new Map<string, Buffer>();
  readonly #listeners = new Set<() => void>();
  #notifying = false;

  constructor(folder: string | undefined) {
    this.#folder = folder;
    if (folder) mkdirSync(join(folder, 'files'), { recursive: true, mode: 0o700 });
  }

  table<Row>(name: string): Table<Row> {
    return new Table<Row>(this.#folder && join(this.#folder, `${name}.jsonl`), () => this.changed());
  }

  saveBlob(id: string, content: Buffer): void {
    if (this.#folder) writeFileSync(join(this.#folder, 'files', id), content, { mode: 0o600 });
    else this.#blobs.set(id, Buffer.from(content));
  }

  blob(id: string): Buffer {
    return this.#folder ? readFileSync(join(this.#folder, 'files', id)) : Buffer.from(this.#blobs.get(id) ?? '');
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Listeners run after the current operation, so that they never see half of one. */
  changed(): void {
    if (this.#notifying) return;
    this.#notifying = true;
    queueMicrotask(() => {
      this.#notifying = false;
      for (const listener of [...this.#listeners]) listener();
    });
  }
}
