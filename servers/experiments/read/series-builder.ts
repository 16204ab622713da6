import type { Point } from '../contract/experiment.ts';
import { numberOf } from '../figures.ts';
import { type Series, Unreadable } from '../run.ts';
import { detached } from './text.ts';

const MAX_KEPT = 2048;
const MIN_KEPT = 4;
/** Of one file, all its runs together. */
const MAX_SERIES = 50_000;
const MAX_POINTS = 100_000;

/** Shares out the points that one file may keep among its curves. */
export class CurveBudget {
  #curves = 0;

  get pointsEach(): number {
    return Math.max(MIN_KEPT, Math.min(MAX_KEPT, MAX_POINTS / this.#curves));
  }

  addCurve(): void {
    if (++this.#curves > MAX_SERIES) throw new Unreadable('too_many_metrics', String(MAX_SERIES));
  }
}

/** Keeps every second item whenever it is full, so its memory does not grow with the file. */
export class Thinned<Item> {
  readonly #budget: CurveBudget;
  #items: Item[] = [];
  #seen = 0;
  #stride = 1;

  constructor(budget: CurveBudget) {
    this.#budget = budget;
  }

  get items(): Item[] {
    this.#thin();
    return this.#items;
  }

  add(item: Item, copy: (item: Item) => Item = (same) => same): void {
    if (this.#seen++ % this.#stride !== 0) return;
    this.#items.push(copy(item));
    this.#thin();
  }

  #thin(): void {
    for (; this.#items.length >= this.#budget.pointsEach; this.#stride *= 2) {
      this.#items = this.#items.filter((_item, index) => index % 2 === 0);
    }
  }
}

function detachedPoint({ step, value }: Point): Point {
  return { step, value: detached(value) };
}

export class SeriesBuilder {
  readonly #series: Series;
  readonly #kept: Thinned<Point>;
  /** Held back, because a progress bar rewrites its step's value many times. */
  #latest: Point | null = null;
  #latestNumber = 0;
  #lowest = Number.POSITIVE_INFINITY;
  #highest = Number.NEGATIVE_INFINITY;
  #furthest: Point | null = null;

  constructor(name: string, key: string, budget: CurveBudget) {
    this.#kept = new Thinned(budget);
    this.#series = { name, key, points: [], lowest: null, highest: null, broke: null, final: null };
  }

  get final(): string | null {
    return this.#series.final;
  }

  set final(value: string) {
    this.#series.final = value;
  }

  /** With no step, values are counted from 1. */
  add(value: string, at: number | null): void {
    const step = at ?? (this.#latest?.step ?? 0) + 1;
    if (this.#latest && this.#latest.step !== step) this.#keep(this.#latest);
    this.#latest = { step, value };
    this.#latestNumber = numberOf(value);
    const { broke } = this.#series;
    if (!Number.isFinite(this.#latestNumber) && (!broke || step < broke.step)) this.#series.broke = this.#latest;
  }

  build(): Series {
    if (this.#latest) this.#keep(this.#latest);
    // Rows may have been sorted another way, and a resumed run logs some steps twice.
    const all = [...this.#kept.items, ...(this.#furthest ? [this.#furthest] : [])];
    const points = [...new Map(all.map((point) => [point.step, point])).values()].sort((a, b) => a.step - b.step);
    return { ...this.#series, points };
  }

  #keep(point: Point): void {
    this.#kept.add(point, detachedPoint);
    if (!this.#furthest || point.step >= this.#furthest.step) this.#furthest = point;
    const value = this.#latestNumber;
    if (!Number.isFinite(value)) return;
    if (value < this.#lowest) [this.#lowest, this.#series.lowest] = [value, point];
    if (value > this.#highest) [this.#highest, this.#series.highest] = [value, point];
  }
}
