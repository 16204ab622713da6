import { stripVTControlCharacters } from 'node:util';

const HEAD = 8000;
const TAIL = 24_000;

/** Keeps the start of a log, which says what ran, and its end, which says how it went. */
export class CappedLog {
  #head = '';
  #tail = '';
  #length = 0;

  get length(): number {
    return this.#length;
  }

  get truncated(): boolean {
    return this.#length > HEAD + TAIL;
  }

  add(text: string): void {
    const room = HEAD - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-TAIL);
    this.#length += text.length;
  }

  text(): string {
    const gap = this.truncated ? `\n[${this.#length - HEAD - TAIL} characters left out]\n` : '';
    // A progress bar redraws its line after a carriage return; only its last state is worth reading.
    return stripVTControlCharacters(this.#head + gap + this.#tail)
      .split('\n')
      .map((line) => line.split('\r').findLast(Boolean) ?? '')
      .join('\n')
      .toWellFormed();
  }

  lastLines(): string {
    return this.text().trimEnd().split('\n').slice(-10).join('\n').slice(-1000).toWellFormed();
  }
}
