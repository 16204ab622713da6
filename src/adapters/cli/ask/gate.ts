import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded } from '../../../core/types/task.ts';
import { SetupError } from '../../../lib/errors.ts';
import { connect } from './connect.ts';
import { readAgain } from './follow.ts';
import { type AskOptions, EXIT_CODES, INTERRUPTED } from './index.ts';
import { printable, printableJson, Screen } from './terminal.ts';

const POLL_MS = 500;
const UNIT_MINUTES: Record<string, number> = { s: 1 / 60, '': 1, m: 1, h: 60, d: 1440 };

export interface GateOptions extends Pick<AskOptions, 'as' | 'key' | 'json'> {
  channel: string;
  by?: string;
  count?: string;
  secondPerson?: boolean;
  timeout?: string;
}

/** Asks a channel, waits for as long as that takes, and returns the exit code. */
export async function gate(text: string, options: GateOptions): Promise<number> {
  const { channel, secondPerson, key } = options;
  const by = options.by?.match(/[^\s,]+/g) ?? undefined;
  const count = options.count === undefined ? undefined : Number(options.count);
  const expiryMinutes = options.timeout === undefined ? undefined : minutesIn(options.timeout);
  const client = await connect(process.env, options.as);
  const screen = new Screen();
  const interrupt = new AbortController();
  // A pipeline that is cancelled sends either, and must leave no question behind.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());

  let task = await client.gate({ channel, text, by, count, secondPerson, expiryMinutes }, key);
  if (!hasEnded(task.status)) screen.print(`Waiting for an answer in ${channel} (task ${task.id})…`);
  while (!hasEnded(task.status) && !interrupt.signal.aborted) {
    await sleep(POLL_MS);
    task = await readAgain({ client, screen, interrupted: interrupt.signal }, task);
  }
  const { id } = task;
  if (!hasEnded(task.status)) task = await client.cancel(id).catch(() => client.read(id));

  if (options.json) console.log(printableJson(task));
  else if (task.view) (task.status === 'done' ? console.log : console.error)(printable(task.view.text));
  return interrupt.signal.aborted && task.status !== 'done' ? INTERRUPTED : EXIT_CODES[task.status];
}

function minutesIn(timeout: string): number {
  const [, amount, unit = ''] = /^(\d+)([smhd]?)$/.exec(timeout) ?? [];
  if (!Number(amount)) throw new SetupError('--timeout takes a time such as 90s, 30m or 2h.');
  return Number(amount) * (UNIT_MINUTES[unit] ?? 1);
}
