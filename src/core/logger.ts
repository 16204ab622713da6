import { type DestinationStream, type Logger, type LoggerOptions, pino } from 'pino';
import { hideSecrets } from '../lib/text/secrets.ts';

export type { DestinationStream, Logger };

/** By logger, the causes that an outage has told of, each with how many warnings it has spared since. */
const toldCauses = new WeakMap<Logger, Map<unknown, number>>();
const WARN = 40;

export function createLogger(level: string, secrets: string[], destination?: DestinationStream): Logger {
  const told = new Map<unknown, number>();
  const hooks: LoggerOptions['hooks'] = {
    streamWrite: (line) => hideSecrets(line, secrets),
    logMethod(args, write, severity) {
      const fields = Object(args[0]);
      const spared = told.get(fields.cause);
      // A line that says more than the cause, such as which task it struck, is always written.
      if (severity === WARN && spared !== undefined && Object.keys(fields).length === 1 && this === log)
        told.set(fields.cause, spared + 1);
      else write.apply(this, args);
    },
  };
  const log: Logger = pino({ level, base: null, hooks }, destination);
  toldCauses.set(log, told);
  return log;
}

/** Logs an outage once for each cause, and its end. Meanwhile, other warnings of the same cause are only counted. */
export class Outage {
  readonly #log: Logger;
  readonly #lines: { down: string; up: string };
  readonly #causes = new Set<string>();
  #since = 0;

  constructor(log: Logger, down: string, up: string) {
    this.#log = log;
    this.#lines = { down, up };
  }

  failed(cause: string): void {
    if (this.#causes.has(cause)) return;
    if (this.#causes.size === 0) this.#since = performance.now();
    this.#causes.add(cause);
    this.#log.warn({ cause }, this.#lines.down);
    toldCauses.get(this.#log)?.set(cause, 0);
  }

  ended(): void {
    if (this.#causes.size === 0) return;
    const told = toldCauses.get(this.#log);
    let warningsLeftOut = 0;
    for (const cause of this.#causes) {
      warningsLeftOut += told?.get(cause) ?? 0;
      told?.delete(cause);
    }
    this.#causes.clear();
    // At the level of the loss, so that whoever sees the one sees the other.
    this.#log.warn({ seconds: Math.round((performance.now() - this.#since) / 1000), warningsLeftOut }, this.#lines.up);
  }
}
