import { posix } from 'node:path';
import { ToolRefusal } from '../../src/lib/errors.ts';
import type { GitSettings } from './contract/settings.ts';
import { type Printed, runGit } from './run-git.ts';

/** One configured repository, for the length of one tool call. */
export class Repository {
  readonly name: string;
  /** `owner/name` */
  readonly github: string | null;
  readonly #path: string;
  readonly #signal: AbortSignal;

  constructor({ repositories, timeoutSeconds }: GitSettings, wanted: string | undefined, signal: AbortSignal) {
    const all = Object.entries(repositories);
    const [found, ...others] = all.filter(([name]) => wanted === undefined || name === wanted);
    if (!found || others.length > 0) {
      const problem = wanted === undefined ? 'Say which repository' : `There is no repository "${wanted}"`;
      throw new ToolRefusal(
        'no_such_repository',
        `${problem}. These are set up: ${all.map(([name]) => name).join(', ')}.`,
      );
    }
    const [name, { path, github = null }] = found;
    this.name = name;
    this.github = github;
    this.#path = path;
    this.#signal = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000))]);
  }

  run(args: string[]): Promise<Printed> {
    return runGit(this.#path, args, this.#signal);
  }

  /** The commit's hash. Only hashes go on to other commands, so no name can pass for an option or a range. */
  async resolve(ref: string): Promise<string> {
    const hash = await this.find(ref);
    if (hash) return hash;
    const advice = ref.includes('..') ? ' Give the ends of a range as base and head.' : '';
    const problem = ref === 'HEAD' ? 'has no commits yet' : `has no branch, tag or commit "${ref}"`;
    throw new ToolRefusal('no_such_ref', `${this.name} ${problem}.${advice}`);
  }

  async find(ref: string): Promise<string | null> {
    if (/^-|:|\.\./.test(ref)) return null;
    const { text } = await this.run(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
    return /^[\da-f]{40,64}$/.test(text.trim()) ? text.trim() : null;
  }
}

/** The end of a command line. After `--`, and with literal pathspecs, a path is only ever a path. */
export function limitedTo(paths: string[]): string[] {
  const outside = paths.find((path) => /^(?:\/|\.\.(?:\/|$))/.test(posix.normalize(path)));
  if (outside) throw new ToolRefusal('bad_path', `"${outside}" is outside the repository. Give a path from its top.`);
  return ['--', ...paths];
}
