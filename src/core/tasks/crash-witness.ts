// A process that dies or hangs cannot say why, and the database hears too late. So while an interrupted task runs again,
// a file says at every moment whether that task's own code is running. What it says after a crash tells the task that
// caused it from those that were only waiting.
import { createHook, executionAsyncResource } from 'node:async_hooks';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../lib/errors.ts';
import type { Logger } from '../logger.ts';

const [RUNNING, WAITING] = ['1', '0'];

/** `file` is null once the watch is over. */
interface Watch {
  file: number | null;
}

/** Each promise, timer and the like belongs to the watch whose code made it. */
const owners = new WeakMap<object, Watch>();
const outer: (Watch | undefined)[] = [];
let current: Watch | undefined;
let openWatches = 0;

function mark(watch: Watch | undefined, state: string): void {
  try {
    if (watch?.file) writeSync(watch.file, state, 0);
  } catch {
    // An error in an async hook would end the process.
  }
}

function switchTo(next: Watch | undefined): void {
  if (next === current) return;
  mark(current, WAITING);
  mark(next, RUNNING);
  current = next;
}

function runAs<Result>(watch: Watch | undefined, work: () => Result): Result {
  const previous = current;
  switchTo(watch);
  try {
    return work();
  } finally {
    switchTo(previous);
  }
}

/** It slows every promise down, so it is on only while a task is watched. */
const hook = createHook({
  init(_id, _type, _trigger, resource) {
    if (current) owners.set(resource, current);
  },
  before() {
    outer.push(current);
    switchTo(owners.get(executionAsyncResource()));
  },
  after: () => switchTo(outer.pop()),
});

/** For work that a task only sets off, and that goes on to serve others. */
export function unwatched<Result>(work: () => Result): Result {
  return runAs(undefined, work);
}

export class CrashWitness {
  readonly #folder: string;
  readonly #log: Logger;

  constructor(folder: string, log: Logger) {
    this.#folder = folder;
    this.#log = log;
  }

  /** Whether a process ended while this task's own code was running. */
  sawCrashIn(taskId: string): boolean {
    try {
      return readFileSync(join(this.#folder, taskId), 'utf8') === RUNNING;
    } catch {
      return false;
    }
  }

  /** Where the file cannot be made, the work runs all the same. */
  async watch(taskId: string, work: () => Promise<void>): Promise<void> {
    let file: number;
    try {
      mkdirSync(this.#folder, { recursive: true });
      file = openSync(join(this.#folder, taskId), 'w');
    } catch (error) {
      this.#log.warn({ taskId, cause: messageOf(error) }, 'could not watch an interrupted task');
      return work();
    }
    const watch: Watch = { file };
    if (openWatches++ === 0) hook.enable();
    try {
      await runAs(watch, work);
    } finally {
      watch.file = null;
      if (--openWatches === 0) {
        hook.disable();
        outer.length = 0;
        current = undefined;
      }
      closeSync(file);
      this.forget(taskId);
    }
  }

  forget(taskId: string): void {
    rmSync(join(this.#folder, taskId), { force: true });
  }
}
