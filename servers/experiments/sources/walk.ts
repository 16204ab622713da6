import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import type { ReadProblem } from '../contract/experiment.ts';
import { EVENT_FILE } from '../contract/tools.ts';
import { problemOf } from '../read/index.ts';
import { type StoredRun, storedRunsIn } from './mlruns.ts';

const MAX_FILES = 2000;
const MAX_DEPTH = 8;
const NAMED_FILES = 10;
const RESULTS = /\.(?:[ct]sv|json|jsonl|ndjson|log|txt|out|err|xls[xm]?)$|(?:^|\/)(?:log|stdout|stderr)$/i;
export const SETTINGS = /(?:^|\/)(?:hparams|config|params|args)\.(?:ya?ml|json)$/i;
const NOT_RESULTS =
  /^(?:\.|~\$|node_modules$|__MACOSX$|__pycache__$|(?:readme|licen[sc]e|notes?|requirements|vocab|merges|tokenizer\w*|special_tokens_map|added_tokens|\w+_config|feature_\w+|wandb-metadata|.*\.index)(?:\.\w+)?$)/i;
/** Weights, pictures, code, settings and prose. Nobody expects figures from these, so they need no mention. */
const NEVER_RESULTS =
  /\.(?:pth?|ckpt|safetensors|bin|onnx|gguf|pb|keras|model|distcp|data-\d+-of-\d+|png|jpe?g|gif|svg|webp|mp4|wav|py|pyc|sh|ipynb|ya?ml|toml|ini|cfg|md|lock)$|(?:^|\/)(?:last_)?checkpoint$/i;

export interface Entry {
  /** From the folder down. */
  path: string;
  size: number;
  modified: Date;
  /** Set where the path is a run's folder in MLflow's file store. */
  stored?: StoredRun;
}

/** What is to be read in a folder, or the one file that `source` is. */
export async function walk(source: string): Promise<{ root: string; entries: Entry[]; problems: ReadProblem[] }> {
  const isFile = await stat(source).then(
    (stats) => stats.isFile(),
    () => false,
  );
  const root = isFile ? dirname(source) : source;
  const entries: Entry[] = [];
  const problems: ReadProblem[] = [];
  const passed = { names: [] as string[], count: 0 };
  const passOver = (path: string): void => {
    if (++passed.count <= NAMED_FILES) passed.names.push(path);
  };
  const seen = new Set<string>();
  const visit = async (path: string, depth: number): Promise<void> => {
    try {
      const stats = await stat(join(root, path));
      if (stats.isFile()) {
        const isWanted = isFile || RESULTS.test(path) || EVENT_FILE.test(path) || SETTINGS.test(path);
        if (isWanted) entries.push({ path, size: stats.size, modified: stats.mtime });
        else if (!NEVER_RESULTS.test(path)) passOver(path);
      }
      if (!stats.isDirectory()) return;
      if (depth > MAX_DEPTH) return passOver(`${path}/`);
      // Links such as "latest" lead to a folder a second time.
      const real = await realpath(join(root, path));
      if (seen.has(real)) return;
      seen.add(real);
      const inside = (await readdir(real, { withFileTypes: true })).filter(({ name }) => !NOT_RESULTS.test(name));
      const stored = inside.some(({ name }) => name === 'meta.yaml') ? await storedRunsIn(root, path, problems) : null;
      for (const run of stored ?? [])
        entries.push({ path: run.path, size: run.size, modified: run.modified, stored: run });
      if (stored) return;
      inside.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1));
      for (const { name } of inside) await visit(posix.join(path, name), depth + 1);
    } catch (error) {
      problems.push(problemOf(path || basename(root), error));
    }
  };
  await visit(isFile ? basename(source) : '', 0);
  if (passed.count > 0) {
    const more = passed.count - passed.names.length;
    problems.push({ source: passed.names.join(', '), code: 'passed_over', detail: more > 0 ? String(more) : '' });
  }
  if (entries.length <= MAX_FILES) return { root, entries, problems };
  problems.push({ source: basename(root), code: 'too_many', detail: String(MAX_FILES) });
  return { root, entries: entries.sort((a, b) => +b.modified - +a.modified).slice(0, MAX_FILES), problems };
}
