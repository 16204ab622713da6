import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { SetupError } from '../../../lib/errors.ts';

/** Reads answers from a terminal or a pipe. Lines that arrive before their question are kept for it. */
export class Questions {
  readonly atTerminal = Boolean(process.stdin.isTTY);
  #hiding = false;
  readonly #input = createInterface({
    input: process.stdin,
    output: new Writable({
      write: (chunk, _encoding, done) => {
        if (!this.#hiding) process.stdout.write(chunk);
        done();
      },
    }),
    terminal: this.atTerminal,
    historySize: 0,
  });
  readonly #lines = this.#input[Symbol.asyncIterator]();

  constructor() {
    // At a terminal, Ctrl-C arrives as a key.
    this.#input.on('SIGINT', () => {
      this.close();
      console.error('\nStopped. Nothing was written.');
      process.exit(130);
    });
  }

  /** Null once the input has ended. */
  async ask(question: string, { secret = false } = {}): Promise<string | null> {
    const prompt = `${question}${secret && this.atTerminal ? ' (hidden as you paste)' : ''}: `;
    this.#input.setPrompt(prompt);
    process.stdout.write(prompt);
    this.#hiding = secret;
    const { done, value } = await this.#lines.next();
    // It stays hidden until the next question, as the next secret may be pasted while Slack checks this one.
    if (secret || done || !this.atTerminal) process.stdout.write('\n');
    return done ? null : value.trim();
  }

  /** At a terminal it asks until `accept` takes the answer. A pipe's next line is meant for another question. */
  async askUntil<Value>(
    question: string,
    accept: (answer: string | null) => Promise<Value>,
    options?: { secret?: boolean },
  ): Promise<Value> {
    for (;;) {
      const answer = await this.ask(question, options);
      try {
        return await accept(answer);
      } catch (error) {
        if (!(error instanceof SetupError) || !this.atTerminal || answer === null) throw error;
        console.log(`${error.message}\n`);
      }
    }
  }

  close(): void {
    this.#input.close();
  }
}
