import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { isShared, onTheWire } from './faults.ts';
import type { Play, SharedFault } from './play.ts';
import type { Call, Order, Point, Witness, Write } from './point.ts';
import type { Line } from './scenario.ts';
import type { Stage } from './stage/stage.ts';

const TICK_MS = 50;
/** When to strike a held run at the latest, and when it has given up waiting and left its point. */
const HOLD_MS = { wire: { due: 8000, over: 9500 }, inside: { due: 60_000, over: 70_000 } };
/** Runs that are held can keep others from their points, by filling the scheduled queue's few slots. */
const STANDSTILL_MS = 6000;
/** More at once would reach their points no sooner, and a kill would undo more work. */
const MAX_MOVING = 20;

const limitsAt = (point: Point): { due: number; over: number } => HOLD_MS[onTheWire(point) ? 'wire' : 'inside'];

interface Hold {
  play: Play;
  point: Point;
  fault: SharedFault;
  since: number;
  resume(order: Order): void;
}

/** Holds each run at the point that it is aimed at, strikes them together, and moves the clock that they share. */
export class Director implements Witness {
  readonly plays = new Map<string, Play>();
  readonly #holds: Hold[] = [];
  #sleepers: { line: Line; wake(): void }[] = [];
  #calmSince: number | null = Date.now();
  #limitedUntil = 0;

  async reach(point: Point): Promise<Order> {
    if (point.kind === 'step' && this.#calmSince !== null) this.#calmSince = Date.now();
    const play = this.plays.get(point.person);
    if (!play?.pass(point) || !play.target.aim) return 'go';
    const { fault, luck } = play.target.aim;
    play.fault = isShared(fault) ? 'held' : 'struck';
    if (!isShared(fault)) return fault.strikeOne(point, play, luck);
    return new Promise((resume) => this.#holds.push({ play, point, fault, since: Date.now(), resume }));
  }

  wrote(write: Write): void {
    const play = this.plays.get(write.person);
    // A runbook's calls are judged from the stand-ins' log.
    if (play && !play.operator) play.writes.push({ ...write, pressed: [...play.player.pressed] });
  }

  answer(call: Call): CallToolResult {
    const operator = this.plays.get(call.person)?.operator;
    if (!operator) throw new Error(`${call.person} plays no runbook.`);
    return operator.log.answer(call);
  }

  toldToWait(ms: number): void {
    this.#limitedUntil = Math.max(this.#limitedUntil, Date.now() + ms);
  }

  /** Steps count as well as faults, so that a slow machine is not taken for a lost request. */
  calmMs(): number {
    if (this.#calmSince === null || this.#holds.length > 0) return 0;
    return Date.now() - Math.max(this.#calmSince, this.#limitedUntil);
  }

  passTime(line: Line): Promise<void> {
    return new Promise((wake) => this.#sleepers.push({ line, wake }));
  }

  /** Resolves when every person has finished, and every fault is over. */
  async direct(stage: Stage, signal: AbortSignal, start: (play: Play) => void): Promise<void> {
    const plays = [...this.plays.values()];
    while (this.#holds.length > 0 || plays.some(({ player }) => player.state !== 'finished')) {
      const playing = plays.filter(({ player }) => player.state === 'playing');
      const moving = playing.filter(({ fault }) => fault !== 'held');
      const offstage = plays.filter(({ player }) => player.state === 'offstage');
      const coming = offstage.length > 0 || moving.some(({ fault }) => fault === 'ahead');
      if (this.#holds.length > 0 && (!coming || this.#cannotWait())) await this.#strike(stage);
      else if (playing.length + offstage.length === 0) this.#moveClock(stage);
      else for (const play of offstage.slice(0, Math.max(0, MAX_MOVING - moving.length))) start(play);
      await sleep(TICK_MS, undefined, { signal });
    }
  }

  #cannotWait(): boolean {
    const now = Date.now();
    const lastMove = Math.max(this.#calmSince ?? now, ...this.#holds.map(({ since }) => since));
    return now - lastMove > STANDSTILL_MS || this.#holds.some(({ point, since }) => now - since > limitsAt(point).due);
  }

  async #strike(stage: Stage): Promise<void> {
    const holds = this.#holds.splice(0);
    const fault = holds[0]?.fault;
    const exposed = stage.awake().map(({ pid }) => pid);
    for (const { play, point, since } of holds) {
      const inPlace = Date.now() - since < limitsAt(point).over;
      play.fault = inPlace && (point.pid === undefined || exposed.includes(point.pid)) ? 'struck' : 'missed';
    }
    if (fault?.once) for (const play of this.plays.values()) if (play.fault === 'ahead') play.fault = 'missed';
    this.#calmSince = null;
    await fault?.strikeAll(stage, (how) => {
      for (const { point, resume } of holds) resume(how === 'cut' && point.side === 'before' ? 'drop' : 'go');
    });
    this.#calmSince = Date.now();
  }

  #moveClock(stage: Stage): void {
    const now = stage.now().getTime();
    const dueAt = ({ line }: { line: Line }): number => line.until ?? now + (line.wait ?? 0);
    const next = Math.min(...this.#sleepers.map(dueAt));
    if (next === Infinity) return;
    stage.moveClockTo(next);
    for (const sleeper of this.#sleepers) if (dueAt(sleeper) === next) sleeper.wake();
    this.#sleepers = this.#sleepers.filter((sleeper) => dueAt(sleeper) !== next);
  }
}
