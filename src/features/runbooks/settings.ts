import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { z } from 'zod';
import { readYamlFile, valuelessKeys, type YamlFile } from '../../index.ts';
import { messageOf } from '../../lib/errors.ts';
import { pathFrom } from '../../lib/settings-fields.ts';
import { valueAt } from '../../lib/text/placeholders.ts';
import { PLACEHOLDER } from '../tools/language/alias-pattern.ts';
import { type Runbook, type RunbookFault, readRunbook } from './definition.ts';

const SHAPE = 'must map names to runbooks, or name a folder of YAML files, or be a list of those';

export interface Runbooks {
  all: Runbook[];
  /** The folders and files that were named. */
  paths: string[];
}

declare module '../../core/config/config-file.ts' {
  interface Config {
    runbooks: Runbooks;
  }
}

/** The section `runbooks`. Each of its errors names a file and a line. */
export function runbookSettings(configFile: string): z.ZodType<Runbooks> {
  const entry = z.union([pathFrom(dirname(configFile)), z.record(z.string(), z.unknown())]);
  return z
    .union([entry, z.array(entry)], { error: SHAPE })
    .default([])
    .transform((given, context) => {
      const entries = [given].flat();
      const found = entries.flatMap((one, index) => {
        if (typeof one === 'string') return readPath(one);
        return readMap(one, configFile, Array.isArray(given) ? ['runbooks', String(index)] : ['runbooks']);
      });
      const all = found.filter((one) => typeof one !== 'string');
      for (const message of [...found.filter((one) => typeof one === 'string'), ...clashesAmong(all)]) {
        context.addIssue({ code: 'custom', message, params: { isLocated: true } });
      }
      return { all, paths: entries.filter((one) => typeof one === 'string') };
    });
}

/** The path itself, or for a folder its YAML files. An editor's hidden copies are left out. */
export function yamlFilesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => /^[^.#].*\.ya?ml$/i.test(name))
    .sort()
    .map((name) => join(path, name));
}

/** A text stands for a fault. A file holds one runbook, named after it, or several under their names. */
function readPath(path: string): (Runbook | string)[] {
  return yamlFilesIn(path).flatMap((file) => {
    let value: unknown;
    try {
      value = readYamlFile(file).value;
    } catch (error) {
      return `${file}: cannot be read as YAML: ${messageOf(error)}.`;
    }
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      return `${file}:1: must hold a runbook, with its steps.`;
    if ('steps' in value || 'say' in value) return readOne(value, basename(file, extname(file)), { file, keys: [] });
    return 'runbooks' in value ? readMap(Object(value.runbooks), file, ['runbooks']) : readMap(value, file, []);
  });
}

function readMap(map: object, file: string, keys: string[]): (Runbook | string)[] {
  return Object.entries(map).flatMap(([name, given]) => readOne(given, name, { file, keys: [...keys, name] }));
}

function readOne(given: unknown, name: string, source: Runbook['source']): (Runbook | string)[] {
  // The config has dropped its empty values by now, and an approval's rule may have been one.
  const asWritten = valueAt(reopen(source.file)?.value, source.keys.join('.')) ?? given;
  const empty = valuelessKeys(asWritten).map((keys) => ({
    keys,
    message: 'has no value. A placeholder needs quotes, as in "{node}"',
  }));
  const read = empty.length > 0 ? empty : readRunbook(given, name, source);
  return Array.isArray(read) ? read.map((fault) => describeFault({ name, source }, fault)) : [read];
}

/** Null for a config that no file holds. */
function reopen(file: string): YamlFile | null {
  try {
    return readYamlFile(file);
  } catch {
    return null;
  }
}

/** Such as `runbooks/patch.yaml:12: patch: step 2, tool names no tool.` */
export function describeFault(
  { name, source }: Pick<Runbook, 'name' | 'source'>,
  { keys, message }: RunbookFault,
): string {
  const line = reopen(source.file)?.lineOf([...source.keys, ...keys]);
  const [first, index, ...rest] = keys;
  const where =
    first === 'steps' && index !== undefined
      ? [`step ${Number(index) + 1}`, rest.join('.')].filter(Boolean).join(', ')
      : keys.join('.');
  return `${source.file}${line ? `:${line}` : ''}: in the runbook ${name}, ${where || 'it'} ${message}.`;
}

function clashesAmong(all: Runbook[]): string[] {
  const holders = new Map<string, Runbook>();
  return all.flatMap((runbook) => {
    const shapes = runbook.patterns.map(
      ({ pattern }) => `the pattern "${pattern.replace(PLACEHOLDER, '{}').replace(/\s+/g, ' ').toLowerCase()}"`,
    );
    return ['its name', ...new Set(shapes)].flatMap((what) => {
      const key = what === 'its name' ? runbook.name.toLowerCase() : what;
      const holder = holders.get(key);
      holders.set(key, runbook);
      return holder
        ? describeFault(runbook, { keys: [], message: `shares ${what} with ${holder.name}, in ${holder.source.file}` })
        : [];
    });
  });
}
