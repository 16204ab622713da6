import { statSync } from 'node:fs';
import { unescape as percentDecoded } from 'node:querystring';
import { withDeadline } from '../../lib/async/deadline.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import type { Config } from '../config/config-file.ts';
import { importExtension, RUNNING_COPY } from './extension-import.ts';
import { type Declared, declaredIn } from './extension-shapes.ts';

const LOAD_SECONDS = 30;
export interface Extension extends Declared {
  path: string;
}

/** Loads the modules that the config names. Any fault stops start-up, with the file and the cause. */
export async function loadExtensions(
  { extensions: paths }: Pick<Config, 'extensions'>,
  importModule = importExtension,
): Promise<Extension[]> {
  const extensions: Extension[] = [];
  for (const path of new Set(paths)) extensions.push({ path, ...(await load(path, importModule)) });
  return extensions;
}

async function load(path: string, importModule: typeof importExtension): Promise<Declared> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error('there is no such file');
    if (!stats.isFile()) throw new Error('it is not a file. Name the module itself, such as ./tea/index.ts');
    const late = (): Error => new Error(`it was still loading after ${LOAD_SECONDS} s`);
    const declared = declaredIn(await withDeadline(importModule(path), LOAD_SECONDS * 1000, late));
    if (Object.values(declared).flat().length === 0) throw new Error('it exports no feature, workflow, agent or hook');
    return declared;
  } catch (error) {
    throw new SetupError(`extensions: cannot load ${path}: ${messageOf(error)}${sourceLineOf(error)}`);
  }
}

/** The innermost line of the stack that is in neither Node nor Errand. */
export function sourceLineOf(error: unknown): string {
  const errand = RUNNING_COPY.pathname;
  const places =
    String((error as Error | null)?.stack).match(/(?<=^|[\s(]|file:\/\/)\/(?!\/)[^\n()]+?\.[cm]?[jt]s:\d+/gm) ?? [];
  const place = places.find((found) => !found.startsWith(errand) && !found.includes('/node_modules/'));
  return place ? ` (at ${percentDecoded(place)})` : '';
}
