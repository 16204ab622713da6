import type { Point } from '../contract/experiment.ts';
import { metricKey } from '../contract/metrics.ts';
import { type RunData, type Series, Unreadable } from '../run.ts';
import { columnOf } from './columns.ts';
import { decodeEvent, type Event } from './event-message.ts';
import { resumed } from './restarts.ts';
import { RunBuilder } from './run-builder.ts';
import { CurveBudget, type SeriesBuilder } from './series-builder.ts';
import { eachRecord } from './tf-records.ts';

const MAX_TAGS = 20_000;
const MAX_RESTARTS = 50;
/** Lightning's placeholder, and Keras's second copy of each validation metric. */
const NO_METRIC = /^hp_metric$|^evaluation_.*_vs_iterations$/;

/** The run in a TensorBoard event file, and the offset of any damage in it. */
export async function readEvents(
  bytes: AsyncIterator<Uint8Array>,
): Promise<{ runs: RunData[]; damage: number | null }> {
  const budget = new CurveBudget();
  let session = new Session(budget);
  const sessions = [session];
  const damage = await eachRecord(bytes, (record, start, end) => {
    const event = decodeEvent(record, start, end);
    if (event.isStart && session.run.hasMetrics && sessions.length <= MAX_RESTARTS) {
      session = new Session(budget);
      sessions.push(session);
    }
    session.take(event);
  });
  const [first, ...later] = sessions.filter(({ run }) => run.hasMetrics).map(({ run }) => run.build(null, 'events'));
  if (!first && damage !== null) throw new Unreadable('damaged', String(damage));
  if (!first) return { runs: [], damage };
  const run = later.reduce(resumed, first);
  return { runs: [byEpochIfKeras({ ...run, series: run.series.map(withShortDigits) })], damage };
}

/** What one writer wrote. */
class Session {
  readonly run: RunBuilder;
  readonly #tags = new Map<string, SeriesBuilder | null>();
  /** Tags may count different things, so only one of them tells the pace. */
  #timed: SeriesBuilder | undefined;

  constructor(budget: CurveBudget) {
    this.run = new RunBuilder(budget);
  }

  take({ scalars, step, second }: Event): void {
    for (const { tag, value } of scalars) {
      const known = this.#tags.get(tag);
      const series = known === undefined ? this.#open(tag, value) : known;
      if (!series) continue;
      series.add(String(value), step);
      this.#timed ??= series;
      if (series === this.#timed && second > 0) this.run.clock(step, second);
    }
  }

  #open(tag: string, value: number): SeriesBuilder | null {
    if (this.#tags.size >= MAX_TAGS) throw new Unreadable('too_many_metrics', String(MAX_TAGS));
    const { holds, role } = columnOf(tag);
    const isMetric = (holds === 'metric' || holds === 'either' || role === 'value') && !NO_METRIC.test(tag);
    if (holds === 'param' || holds === 'resource') this.run.param(tag, shortest(value));
    const series = isMetric ? this.run.series(tag) : null;
    this.#tags.set(tag, series);
    return series;
  }
}

/** Keras calls its curves `epoch_loss` and the like, and may repeat them by batch. */
function byEpochIfKeras(run: RunData): RunData {
  if (!run.series.some(({ name }) => name === 'epoch_loss')) return run;
  if (!run.series.every(({ name }) => /^(?:epoch|batch)_/.test(name))) return run;
  const series = run.series.flatMap((one) => {
    const name = one.name.replace(/^epoch_/, '');
    return name === one.name ? [] : { ...one, name, key: metricKey(name) };
  });
  return { ...run, series, axis: 'epoch', pace: series.length < run.series.length ? [] : run.pace };
}

function withShortDigits(series: Series): Series {
  const short = ({ step, value }: Point): Point => ({ step, value: shortest(Number(value)) });
  const { points, lowest, highest } = series;
  return { ...series, points: points.map(short), lowest: lowest && short(lowest), highest: highest && short(highest) };
}

/** 0.91 is stored as 0.9100000262260437. The fewest digits that give the same 32 bits are what was logged. */
function shortest(value: number): string {
  for (let digits = 6; digits <= 9 && Math.fround(value) === value && !Number.isInteger(value); digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}
