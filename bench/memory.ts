import { assertAllStored, type Contender, SENDERS, send } from './load.ts';
import type { BenchSlack } from './slack.ts';
import { printTable } from './statistics.ts';

const SOAK_MINUTES = 10;

export async function benchEmbedded(slack: BenchSlack, start: () => Promise<Contender>): Promise<void> {
  console.error('Loading the embedded database…');
  await (await start()).bot.stop();
  const errand = await start();
  const began = performance.now();
  const { length } = await send(slack, errand, 1500, SENDERS);
  printTable([
    ['on the embedded database', 'Errand', 'target'],
    [`tasks a second, ${SENDERS} senders`, (length / ((performance.now() - began) / 1000)).toFixed(1), ''],
    ['memory after load (MB)', errand.bot.memoryMb().toFixed(0), 'under 550'],
    ['warm start to ready (s)', (errand.bot.startMs / 1000).toFixed(1), 'under 3'],
  ]);
}

export async function benchSoak(slack: BenchSlack, errand: Contender): Promise<void> {
  const rows = [['minute', 'tasks so far', 'memory (MB)']];
  const began = performance.now();
  for (let minute = 1; minute <= SOAK_MINUTES; minute++) {
    console.error(`Soaking, minute ${minute} of ${SOAK_MINUTES}…`);
    while (performance.now() - began < minute * 60_000) await send(slack, errand, 100, 10);
    rows.push([`${minute}`, `${errand.sent}`, errand.bot.memoryMb().toFixed(0)]);
  }
  await assertAllStored(errand);
  printTable(rows);
}
