import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../src/lib/errors.ts';
import { printTable } from '../statistics.ts';
import { SCENES, type SceneName } from './scenes.ts';
import { type Measure, type Player, type Stage, startStage } from './stage.ts';

const STALL_TARGET_MS = 250;
const MEMORY_TARGET_MB = { postgres: 300, embedded: 550 };
const BYSTANDER_PAUSE_MS = 250;
/** What follows an answer, such as its last pages, belongs to the input too. */
const AFTERMATH_MS = 400;

export type DatabaseKind = keyof typeof MEMORY_TARGET_MB;

/** Somebody else asks for their list until `signal` is aborted. Gives their longest wait. */
async function standBy(person: Player, signal: AbortSignal): Promise<number> {
  let longest = 0;
  do {
    const began = performance.now();
    await person.says('list my to-dos', /./);
    longest = Math.max(longest, performance.now() - began);
    await sleep(BYSTANDER_PAUSE_MS);
  } while (!signal.aborted);
  return longest;
}

function measurer(stage: Stage, memoryTarget: number, rows: string[][]): Measure {
  const marked = (value: number, target: number): string => `${value.toFixed(0)}${value > target ? ' MISS' : ''}`;
  return async (name, feed) => {
    const bystander = stage.newPerson();
    await bystander.says('list my to-dos', /./);
    await stage.read();
    const fed = new AbortController();
    const waited = standBy(bystander, fed.signal);
    const began = performance.now();
    const failure = await feed().then(() => '', messageOf);
    const seconds = (performance.now() - began) / 1000;
    await sleep(AFTERMATH_MS);
    fed.abort();
    const waitMs = await waited;
    const { stallMs, stallCpuMs, peakMb } = await stage.read();
    const figures = [marked(stallMs, STALL_TARGET_MS), stallCpuMs.toFixed(0), marked(peakMb, memoryTarget)];
    const row = [name, ...figures, waitMs.toFixed(0), seconds.toFixed(1), failure.replace(/\s+/g, ' ')];
    rows.push(row);
    console.error(`  ${row.join('  ')}`);
    if (failure) process.exitCode = 1;
  };
}

/** Each scene gets a new bot on a new database. `newDatabase` gives an empty URL for the embedded one. */
export async function benchWorstInputs(
  kind: DatabaseKind,
  scenes: SceneName[],
  { scratch, newDatabase }: { scratch: string; newDatabase(): Promise<string> },
): Promise<void> {
  const target = MEMORY_TARGET_MB[kind];
  const heading = [`stall (ms, at most ${STALL_TARGET_MS})`, 'its CPU', `memory (MB, at most ${target})`];
  const rows = [[`worst inputs, ${kind}`, ...heading, "another's wait (ms)", 'took (s)', '']];
  for (const name of scenes) {
    console.error(`Feeding the worst ${name}, ${kind}…`);
    const folder = mkdtempSync(join(scratch, 'worst-'));
    const stage = await startStage(folder, await newDatabase());
    try {
      await stage.newPerson().says('remind me to warm up tomorrow at 10am', /warm up/);
      await SCENES[name](stage, measurer(stage, target, rows));
    } finally {
      await stage.close();
      rmSync(folder, { recursive: true });
    }
  }
  printTable(rows);
}
