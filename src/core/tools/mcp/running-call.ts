import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { Call } from './tool.ts';

const PROGRESS_EVERY_MS = 200;

/** A call under way. Its clock stands still while a person is being asked. */
export class RunningCall {
  readonly call: Call;
  /** Open questions to the person. */
  asking = 0;
  readonly #cancelled = new AbortController();
  #ended: AbortController | undefined;
  #leftMs: number;
  #since = 0;
  #timer: NodeJS.Timeout | undefined;
  #progressTimer: NodeJS.Timeout | undefined;
  #unreported: string | undefined;
  readonly #cancel = (): void => this.#cancelled.abort(this.call.signal?.reason);

  constructor(call: Call) {
    this.call = call;
    this.#leftMs = call.timeoutMs;
    if (call.signal?.aborted) this.#cancel();
    call.signal?.addEventListener('abort', this.#cancel);
    this.#runClock();
  }

  /** Aborted on Cancel and time-out, but never after `end`: the SDK would cancel a finished call. */
  get signal(): AbortSignal {
    return this.#cancelled.signal;
  }

  /** `ask` gets a signal that is aborted when the call ends. */
  async whileAsking<T>(ask: (ended: AbortSignal) => Promise<T>): Promise<T> {
    this.#ended ??= new AbortController();
    if (this.asking++ === 0) {
      clearTimeout(this.#timer);
      this.#leftMs -= performance.now() - this.#since;
    }
    try {
      return await ask(this.#ended.signal);
    } finally {
      if (--this.asking === 0 && !this.#ended.signal.aborted) this.#runClock();
    }
  }

  /** Passes progress on. Of a flood, only the latest goes on, a few times a second. */
  report(text: string): void {
    this.#unreported = this.#progressTimer && text;
    if (this.#progressTimer) return;
    this.call.onProgress?.(text);
    this.#progressTimer = setTimeout(() => {
      this.#progressTimer = undefined;
      if (this.#unreported !== undefined) this.report(this.#unreported);
    }, PROGRESS_EVERY_MS);
  }

  end(): void {
    clearTimeout(this.#timer);
    clearTimeout(this.#progressTimer);
    this.call.signal?.removeEventListener('abort', this.#cancel);
    this.#ended?.abort();
  }

  #runClock(): void {
    this.#since = performance.now();
    const expire = (): void => this.#cancelled.abort(new McpError(ErrorCode.RequestTimeout, 'Request timed out'));
    this.#timer = setTimeout(expire, Math.max(0, this.#leftMs));
  }
}
