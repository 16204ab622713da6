import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { parse } from 'yaml';
import { giveWay } from '../../../src/lib/async/give-way.ts';
import type { ReadProblem } from '../contract/experiment.ts';
import { problemOf, readRuns } from '../read/index.ts';
import { flatten, isObject, type Json } from '../read/json-values.ts';
import { RunBuilder } from '../read/run-builder.ts';
import type { Found, Run, RunData } from '../run.ts';
import { roomForCurves, withEndPoints } from './held-curves.ts';
import { mergeFiles } from './merging.ts';
import { readStoredRun } from './mlruns.ts';
import { place, placeOf } from './naming.ts';
import { type Entry, SETTINGS, walk } from './walk.ts';

const MAX_MEGABYTES = 500;
const MAX_SETTINGS_BYTES = 200_000;

/** `whole` is false where only the ends of each curve are held. */
type Reading = Found<RunData> & { whole: boolean };

/** A folder of results, or one file. A file is read again only when it has changed. */
export class Folder {
  readonly #path: string;
  readonly #id: string;
  #cache = new Map<string, Promise<Reading>>();

  constructor(path: string, id: string) {
    this.#path = path;
    this.#id = id;
  }

  async list(signal: AbortSignal): Promise<Found> {
    const { root, entries, problems } = await walk(this.#path);
    const results = entries.filter(({ path }) => !SETTINGS.test(path));
    const readings = await this.#read(root, results, signal);
    const parts = results.flatMap((entry) => {
      const { runs, problems: own, whole } = readings.get(entry) as Reading;
      problems.push(...own);
      return runs.map((data, at): Run => {
        const fetchWhole = async (): Promise<Run> =>
          this.#placed((await readEntry(root, entry)).runs[at] ?? data, root, entry);
        return { ...this.#placed(data, root, entry), ...(!whole && { fetchWhole }) };
      });
    });
    const byId = new Map(parts.map((part) => [part.id, part]));
    const runBeside = (path: string): Run | undefined => byId.get(`${this.#id}:${placeOf(path, basename(root)).key}`);
    for (const entry of entries.filter(({ path }) => SETTINGS.test(path))) {
      const run = runBeside(posix.join(posix.dirname(entry.path), 'metrics.csv'));
      const settings = run && (await readSettings(root, entry));
      if (settings) parts.push({ ...run, ...settings, name: run.name, fetchWhole: undefined });
    }
    // Beside a run's metrics, a log with none in it is nothing to complain of.
    const isHarmless = ({ code, source }: ReadProblem): boolean =>
      /^(?:no_metrics|empty)$/.test(code) && !!runBeside(source);
    const merged = mergeFiles(parts);
    return { runs: merged.runs, problems: [...problems.filter((problem) => !isHarmless(problem)), ...merged.problems] };
  }

  async #read(root: string, entries: Entry[], signal: AbortSignal): Promise<Map<Entry, Reading>> {
    const cache = new Map<string, Promise<Reading>>();
    const readings = new Map<Entry, Reading>();
    const hasRoom = roomForCurves();
    for (const entry of entries.toSorted((a, b) => +b.modified - +a.modified)) {
      signal.throwIfAborted();
      await giveWay();
      const version = `${entry.path}:${entry.size}:${entry.modified.getTime()}`;
      const reading = this.#cache.get(version) ?? readEntry(root, entry);
      this.#cache.set(version, reading);
      const read = await reading;
      const held = hasRoom(read.runs) ? read : { ...read, runs: read.runs.map(withEndPoints), whole: false };
      this.#cache.set(version, Promise.resolve(held));
      if (held.problems.every(({ code }) => code !== 'unreadable')) cache.set(version, Promise.resolve(held));
      readings.set(entry, held);
    }
    this.#cache = cache;
    return readings;
  }

  #placed(data: RunData, root: string, { path, modified, stored }: Entry): Run {
    const where = { id: this.#id, source: path, updatedAt: modified.toISOString() };
    const run = place(data, placeOf(path, basename(root), data), where);
    if (!stored) return run;
    // A store that lies in a project's folder stays within that project, and its experiments stay apart.
    const [above] = path.split('/').slice(0, -3);
    const placed = { ...run, id: `${this.#id}:${path}` };
    return above
      ? { ...placed, project: above, group: posix.dirname(path) }
      : { ...placed, project: stored.experiment };
  }
}

/** Lightning's hparams.yaml and its like. They are extras, so one that cannot be read is passed over. */
async function readSettings(root: string, { path, size }: Entry): Promise<RunData | null> {
  if (size > MAX_SETTINGS_BYTES) return null;
  const read = (text: string): Json => parse(text, { schema: 'failsafe', logLevel: 'error' }) as Json;
  const document = await readFile(join(root, path), 'utf8')
    .then(read)
    .catch(() => null);
  if (!isObject(document)) return null;
  const builder = new RunBuilder();
  for (const [name, value] of flatten(document)) builder.param(name, value);
  return builder.build(null, 'log');
}

async function readEntry(root: string, { path: source, size, stored }: Entry): Promise<Reading> {
  const refused = (problem: ReadProblem): Reading => ({ runs: [], problems: [problem], whole: true });
  if (size > MAX_MEGABYTES * 1e6) return refused({ source, code: 'too_large', detail: String(MAX_MEGABYTES) });
  if (stored) {
    return readStoredRun(root, stored).then(
      (found) => ({ ...found, whole: true }),
      (error: unknown) => refused(problemOf(source, error)),
    );
  }
  const stream = createReadStream(join(root, source));
  return { ...(await readRuns(source, stream).finally(() => stream.destroy())), whole: true };
}
