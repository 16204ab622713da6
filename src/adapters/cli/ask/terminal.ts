/** All control characters but tab and line feed, and those that reorder text, which could disguise an approval. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;
const CLEAR_LINE = '\r\x1b[K';

/** A terminal obeys control characters, and stored text is anyone's. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, '\uFFFD');
}

export function printableJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ');
}

/** Standard error, with a last line that is drawn over as work goes on. Standard output is kept for the answer. */
export class Screen {
  readonly #live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #status = '';

  print(text: string): void {
    this.showStatus('');
    process.stderr.write(`${printable(text)}\n`);
  }

  showStatus(text: string): void {
    if (!this.#live || text === this.#status) return;
    this.#status = text;
    // With wrapping off a long line is cut, and so can be cleared.
    process.stderr.write(text ? `${CLEAR_LINE}\x1b[?7l${oneLine(text)}\x1b[?7h` : CLEAR_LINE);
  }
}
