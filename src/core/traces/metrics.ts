import type { Request } from '../types/request.ts';
import type { Instruments, Measured, Standing } from './prometheus.ts';
import type { TraceRow } from './trace.ts';

const MAX_WAITING = 5000;

/** Counts from the start, but loads the library only at the first scrape, or once much has happened. */
export class Metrics {
  #waiting: Measured[] = [];
  #instruments: Instruments | undefined;
  #loading: Promise<Instruments> | undefined;

  observe({ kind, name, outcome, ms, at, detail }: TraceRow, request: Request): void {
    const event: Measured = {
      kind,
      name,
      outcome,
      ms: kind === 'task' ? at.getTime() - Date.parse(request.receivedAt) : ms,
      usage: kind === 'model' ? usageIn(detail) : undefined,
    };
    if (this.#instruments) this.#instruments.count(event);
    // If it cannot be loaded, the scrape says so.
    else if (this.#waiting.length < 2 * MAX_WAITING && this.#waiting.push(event) === MAX_WAITING)
      this.#load().catch(() => {});
  }

  async render(standing: Standing): Promise<{ type: string; text: string }> {
    return (await this.#load()).render(standing);
  }

  #load(): Promise<Instruments> {
    this.#loading ??= import('./prometheus.ts').then(({ createInstruments }) => {
      this.#instruments = createInstruments();
      for (const event of this.#waiting.splice(0)) this.#instruments.count(event);
      return this.#instruments;
    });
    return this.#loading;
  }
}

/** A detail that was too long is kept as the start of its JSON, where the figures stand. */
export function usageIn(detail: unknown): NonNullable<Measured['usage']> {
  const fields = (detail ?? {}) as Record<string, unknown>;
  const figure = (name: string): number =>
    Number(fields[name] ?? new RegExp(`"${name}":([\\d.e-]+)`).exec(String(fields.truncated))?.[1]) || 0;
  return { input: figure('inputTokens'), output: figure('outputTokens'), cost: figure('cost') };
}
