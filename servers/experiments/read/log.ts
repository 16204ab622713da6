import { stripVTControlCharacters } from 'node:util';
import type { RunData } from '../run.ts';
import { ExcerptBuilder } from './log-excerpt.ts';
import { LineReader } from './log-line.ts';
import { LogParts } from './log-parts.ts';
import { Preamble } from './log-preamble.ts';
import { eachLine } from './text.ts';

const MAX_LINE_LENGTH = 4000;
/** Each run of a log keeps its own copy of the last lines. */
const SHARED_TAIL_LINES = 2000;

export async function readLog(chunks: AsyncIterable<string>, source: string, head: string): Promise<RunData[]> {
  const log = new TrainingLog(new LineReader(head));
  const excerpt = new ExcerptBuilder();
  await eachLine(chunks, (raw) => {
    const cut = raw.slice(0, MAX_LINE_LENGTH);
    const text = cut.includes('\x1b') ? stripVTControlCharacters(cut) : cut;
    excerpt.add(text);
    log.take(text);
  });
  const [runs, whole] = [log.build(), excerpt.build(source)];
  const tail = whole.tail.slice(-Math.ceil(SHARED_TAIL_LINES / runs.length));
  return runs.map((run) => ({ ...run, log: { ...whole, tail } }));
}

function withoutTime(text: string): string {
  return text.replace(/^.{0,40}?\d\d:\d\d:\d\d[.,\d]*/, '');
}

/** Sorts a log's lines into what was printed before training and what training wrote. */
class TrainingLog {
  readonly #reader: LineReader;
  readonly #parts = new LogParts();
  #preamble: Preamble | null = new Preamble();
  /** The config and the script, by length, since a restart prints them again. */
  readonly #printed = new Map<number, Set<string>>();

  constructor(reader: LineReader) {
    this.#reader = reader;
  }

  take(text: string): void {
    if (this.#printed.get(text.length)?.has(withoutTime(text))) {
      this.#parts.note(text);
      return;
    }
    const line = this.#reader.read(text);
    if (!this.#preamble) this.#parts.take(text, line);
    else if (!this.#preamble.hold(text, line)) this.#endPreamble();
  }

  build(): RunData[] {
    this.#endPreamble();
    return this.#parts.build();
  }

  #endPreamble(): void {
    for (const { text, line, kind } of this.#preamble?.release() ?? []) {
      if (kind === 'output') {
        this.#parts.take(text, line);
        continue;
      }
      this.#printed.set(text.length, (this.#printed.get(text.length) ?? new Set()).add(withoutTime(text)));
      if (kind !== 'code') this.#parts.takeSetting(text, line);
    }
    this.#preamble = null;
  }
}
