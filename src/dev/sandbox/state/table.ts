import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

/**
 * An ordered map that can live in a file. Each change appends one line before it shows in memory, so a killed process
 * loses nothing that anyone saw. Rows are replaced, never changed in place.
 */
export class Table<Row> {
  readonly #rows = new Map<string, Row>();
  readonly #path: string | undefined;
  readonly #changed: () => void;

  constructor(path: string | undefined, changed: () => void) {
    this.#path = path;
    this.#changed = changed;
    if (path && existsSync(path)) this.#loadAndCompact(path);
  }

  get(key: string): Row | undefined {
    return this.#rows.get(key);
  }

  all(): Row[] {
    return [...this.#rows.values()];
  }

  set(key: string, row: Row): void {
    this.#append([key, row]);
    this.#rows.set(key, row);
    this.#changed();
  }

  delete(key: string): void {
    if (!this.#rows.has(key)) return;
    this.#append([key]);
    this.#rows.delete(key);
    this.#changed();
  }

  #append(entry: [string, Row?]): void {
    if (this.#path) appendFileSync(this.#path, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  }

  #loadAndCompact(path: string): void {
    // Whatever follows the last newline is a write that a kill cut short.
    const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1);
    for (const [index, line] of lines.entries()) {
      try {
        const [key, row] = JSON.parse(line) as [string, Row?];
        if (row === undefined) this.#rows.delete(key);
        else this.#rows.set(key, row);
      } catch (cause) {
        throw new Error(`Line ${index + 1} of ${path} is damaged. Remove that line, or the file.`, { cause });
      }
    }
    const compacted = [...this.#rows].map((entry) => `${JSON.stringify(entry)}\n`).join('');
    writeFileSync(`${path}.new`, compacted, { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
  }
}
