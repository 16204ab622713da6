import { createReadStream } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { parse } from 'yaml';
import { giveWay } from '../../../src/lib/async/give-way.ts';
import type { ReadProblem } from '../contract/experiment.ts';
import { problemOf, readRuns } from '../read/index.ts';
import { flatten, isObject, type Json } from '../read/json-values.ts';
import { RunBuilder } from '../read/run-builder.ts';
import type { Found, Run, RunData } from '../run.ts';
import { roomForCurves, withLastPoints } from './held-curves.ts';
import { merge, place, placeOf } from './naming.ts';

const MAX_FILES = 2000;
const MAX_MEGABYTES = 500;
const MAX_DEPTH = 8;
const MAX_SETTINGS_BYTES = 200_000;
const RESULTS = /\.(?:[ct]sv|json|jsonl|ndjson|log|txt|out|err|xls[xm]?)$/i;
const SETTINGS = /^(?:hparams|config|params|args)\.(?:ya?ml|json)$/i;
const NOT_RESULTS =
  /^(?:\.|~\$|node_modules$|__MACOSX$|(?:readme|licen[sc]e|notes?|requirements|vocab|merges|tokenizer\w*|special_tokens_map|added_tokens|\w+_config|feature_\w+|wandb-metadata|.*\.index)(?:\.\w+)?$)/i;

interface Entry {
  /** From the folder down. */
  path: string;
  size: number;
  modified: Date;
}

/** `whole` is false where only the last point of each curve is held. */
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
    const problems: ReadProblem[] = [];
    const { root, entries } = await this.#entries(problems);
    const cache = new Map<string, Promise<Reading>>();
    const parts = new Map<string, [Run, ...Run[]]>();
    const settings = entries.filter(({ path }) => SETTINGS.test(posix.basename(path)));
    const results = entries.filter((entry) => !settings.includes(entry));
    const readings = new Map<Entry, Reading>();
    const hasRoom = roomForCurves();
    for (const entry of results.toSorted((a, b) => +b.modified - +a.modified)) {
      signal.throwIfAborted();
      await giveWay();
      const version = `${entry.path}:${entry.size}:${entry.modified.getTime()}`;
      const reading = this.#cache.get(version) ?? readEntry(root, entry);
      this.#cache.set(version, reading);
      const read = await reading;
      const held = hasRoom(read.runs) ? read : { ...read, runs: read.runs.map(withLastPoints), whole: false };
      this.#cache.set(version, Promise.resolve(held));
      if (held.problems.every(({ code }) => code !== 'unreadable')) cache.set(version, Promise.resolve(held));
      readings.set(entry, held);
    }
    /** For each part that lacks its curves, what reads them. */
    const rereads = new Map<Run, () => Promise<Run>>();
    for (const entry of results) {
      const { path, modified } = entry;
      const found = readings.get(entry) as Reading;
      problems.push(...found.problems);
      for (const [at, data] of found.runs.entries()) {
        const run = place(data, placeOf(path, basename(root)), {
          id: this.#id,
          source: path,
          updatedAt: modified.toISOString(),
        });
        if (!found.whole) {
          rereads.set(run, async () => {
            const { series = run.series, pace = [] } = (await readEntry(root, entry)).runs[at] ?? {};
            return { ...run, series, pace };
          });
        }
        parts.set(run.id, [run, ...(parts.get(run.id) ?? [])]);
      }
    }
    this.#cache = cache;
    for (const entry of settings) await this.#addSettings(root, entry, parts);
    // Beside a run's metrics, a log with none in it is nothing to complain of.
    const isBesideRun = ({ source }: ReadProblem): boolean => parts.has(`${this.#id}:${placeOf(source, '').key}`);
    const told = problems.filter((problem) => !(/^(?:no_metrics|empty)$/.test(problem.code) && isBesideRun(problem)));
    return { runs: [...parts.values()].map((files) => mergedLazily(files, rereads)), problems: told };
  }

  async #entries(problems: ReadProblem[]): Promise<{ root: string; entries: Entry[] }> {
    const isFile = await stat(this.#path).then(
      (stats) => stats.isFile(),
      () => false,
    );
    const root = isFile ? dirname(this.#path) : this.#path;
    const entries: Entry[] = [];
    const seen = new Set<string>();
    const visit = async (path: string, depth: number): Promise<void> => {
      try {
        const stats = await stat(join(root, path));
        const isWanted = isFile || RESULTS.test(path) || SETTINGS.test(posix.basename(path));
        if (stats.isFile() && isWanted) entries.push({ path, size: stats.size, modified: stats.mtime });
        if (!stats.isDirectory() || depth > MAX_DEPTH) return;
        // Links such as "latest" lead to a folder a second time.
        const real = await realpath(join(root, path));
        if (seen.has(real)) return;
        seen.add(real);
        const inside = (await readdir(real, { withFileTypes: true })).filter(({ name }) => !NOT_RESULTS.test(name));
        inside.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1));
        for (const { name } of inside) await visit(posix.join(path, name), depth + 1);
      } catch (error) {
        problems.push(problemOf(path || basename(root), error));
      }
    };
    await visit(isFile ? basename(this.#path) : '', 0);
    if (entries.length <= MAX_FILES) return { root, entries };
    problems.push({ source: basename(root), code: 'too_many', detail: String(MAX_FILES) });
    return { root, entries: entries.sort((a, b) => +b.modified - +a.modified).slice(0, MAX_FILES) };
  }

  /** Lightning's hparams.yaml and its like. They are extras, so one that cannot be read is passed over. */
  async #addSettings(root: string, { path, size }: Entry, parts: Map<string, [Run, ...Run[]]>): Promise<void> {
    const files = parts.get(`${this.#id}:${placeOf(posix.join(posix.dirname(path), 'metrics.csv'), '').key}`);
    if (!files || size > MAX_SETTINGS_BYTES) return;
    const read = (text: string): Json => parse(text, { schema: 'failsafe', logLevel: 'error' }) as Json;
    const document = await readFile(join(root, path), 'utf8')
      .then(read)
      .catch(() => null);
    if (!isObject(document)) return;
    const builder = new RunBuilder();
    for (const [name, value] of flatten(document)) builder.param(name, value);
    files.push({ ...files[0], ...builder.build(null, 'log'), name: files[0].name });
  }
}

function mergedLazily(files: [Run, ...Run[]], rereads: Map<Run, () => Promise<Run>>): Run {
  if (!files.some((file) => rereads.has(file))) return merge(files);
  const fetchWhole = async (): Promise<Run> =>
    merge((await Promise.all(files.map((file) => rereads.get(file)?.() ?? file))) as typeof files);
  return { ...merge(files), fetchWhole };
}

async function readEntry(root: string, { path: source, size }: Entry): Promise<Reading> {
  if (size > MAX_MEGABYTES * 1e6)
    return { runs: [], problems: [{ source, code: 'too_large', detail: String(MAX_MEGABYTES) }], whole: true };
  const stream = createReadStream(join(root, source));
  return { ...(await readRuns(source, stream).finally(() => stream.destroy())), whole: true };
}
