import { formatDuration } from '../../../core/wording/format.ts';
import type { ApiTask } from '../../http/api/shapes.ts';
import { oneLine, type Screen } from './terminal.ts';

const MARKS: Partial<Record<string, string>> = { done: '✓', failed: '✗', stopped: '■', unknown: '?' };

/** Prints each step and call once, when it ends, and keeps what is running on the last line. */
export class Progress {
  readonly #screen: Screen;
  readonly #printed = new Set<string>();

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  show({ steps, messages, approval }: ApiTask): void {
    for (const [index, step] of steps.entries()) {
      for (const [place, { tool, args, status, ms }] of step.calls.entries()) {
        this.#printEnded(`${index}.${place}`, status, `↳ ${tool} ${args}`, ms);
      }
      this.#printEnded(`${index}`, step.status, step.label, step.ms);
    }
    for (const [index, { text }] of messages.entries()) this.#printOnce(`message ${index}`, text);

    const step = steps.at(-1);
    const call = step?.calls.findLast(({ status }) => status === 'running');
    const doing = [step?.label ?? 'Starting', call?.tool, call?.progress?.trimEnd().split('\n').at(-1)];
    this.#screen.showStatus(approval || MARKS[step?.status ?? ''] ? '' : `… ${doing.filter(Boolean).join('  ·  ')}`);
  }

  #printEnded(key: string, status: string, label: string, ms: number): void {
    const mark = MARKS[status];
    if (mark) this.#printOnce(`${key} ${status}`, `${mark} ${oneLine(label).trim()}  ·  ${formatDuration(ms)}`);
  }

  #printOnce(key: string, text: string): void {
    if (!this.#printed.has(key)) this.#screen.print(text);
    this.#printed.add(key);
  }
}
