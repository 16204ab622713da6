import { lstat, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, normalize, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { SetupError, ToolRefusal } from '../../src/lib/errors.ts';
import { causeOf } from './cause.ts';
import type { FilesConfig } from './contract/settings.ts';

/** The folders that the server may touch. Every path that leaves here has its symlinks resolved. */
export class Roots {
  readonly folders: string[];
  readonly #home: string;
  readonly #excludes: (path: string) => boolean;

  private constructor(folders: string[], exclude: string[], home: string) {
    this.folders = folders;
    this.#home = home;
    // Case is ignored, because the file system may ignore it too.
    this.#excludes = picomatch(exclude, { dot: true, nocase: true });
  }

  /** `home` is Errand's data folder, which holds its key and everyone's data. A root above it does not cover it. */
  static async open({ roots, exclude }: FilesConfig, home: string): Promise<Roots> {
    const folders = await Promise.all(
      roots.map(async (root) => {
        if ((await stat(root).catch(() => null))?.isDirectory()) return realpath(root);
        throw new SetupError(`files.roots: ${root} is not a folder. Create it, or correct the path.`);
      }),
    );
    const realHome = (await resolveLinks(home)) ?? home;
    if (folders.includes(realHome)) {
      throw new SetupError(`files.roots: ${home} is Errand's own data folder. Name another, or a folder inside it.`);
    }
    return new Roots([...new Set(folders)], exclude, realHome);
  }

  holds(real: string): boolean {
    return this.folders.some((folder) => {
      if (folder === real) return true;
      if (!isWithin(folder, real) || (isWithin(this.#home, real) && !isWithin(this.#home, folder))) return false;
      const names = relative(folder, real).split(sep);
      return !names.some((name, at) => this.#excludes(name) || this.#excludes(names.slice(0, at + 1).join('/')));
    });
  }

  /** A relative path means the first root that has it, or else the first root. The result need not exist. */
  async locate(path: string): Promise<string> {
    const candidates = await Promise.all(
      this.folders.map(async (folder) => resolveLinks(await fromRoot(folder, path))),
    );
    const held = candidates.filter((real): real is string => real !== null && this.holds(real));
    for (const real of held) if (await exists(real)) return real;
    if (held[0] && held[0] === candidates[0]) return held[0];
    throw new ToolRefusal('outside_roots', `${path} is excluded, or outside the folders ${this.folders.join(', ')}.`);
  }

  /** Runs `use` on the real path, and turns the system's errors into a refusal with the cause. */
  async at<Result>(path: string, use: (real: string) => Promise<Result>): Promise<Result> {
    const real = await this.locate(path);
    try {
      return await use(real);
    } catch (error) {
      throw new ToolRefusal(error instanceof ToolRefusal ? error.code : 'unusable', `${path}: ${causeOf(error)}.`);
    }
  }
}

function isWithin(folder: string, real: string): boolean {
  const path = relative(folder, real);
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}

/** People say "docs/a.md" of a root called docs. */
async function fromRoot(folder: string, path: string): Promise<string> {
  const name = basename(folder);
  const namesRoot = normalize(path).split(sep)[0] === name && !(await exists(join(folder, name)));
  return resolve(namesRoot ? dirname(folder) : folder, path);
}

async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => null)) !== null;
}

/** Null for a link that leads nowhere, since writing through it could create a file anywhere. */
async function resolveLinks(path: string): Promise<string | null> {
  const missing: string[] = [];
  for (let known = path; ; known = dirname(known)) {
    const real = await realpath(known).catch(() => null);
    if (real) return join(real, missing.reverse().join(sep));
    if (known === dirname(known) || (await exists(known))) return null;
    missing.push(basename(known));
  }
}
