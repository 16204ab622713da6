import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { ToolRefusal } from '../../src/lib/errors.ts';

export const MAX_OUTPUT_BYTES = 2_000_000;

/** A repository's own config can name programs. These settings, and each command's flags, keep git from running any. */
const SETTINGS = ['core.fsmonitor=false', `core.hooksPath=${devNull}`, 'core.quotePath=false', 'log.follow=false'];

/** Nothing else of Errand's environment reaches git. */
const ENVIRONMENT = {
  LC_ALL: 'C.UTF-8',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: devNull,
  GIT_LITERAL_PATHSPECS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone would fetch what it lacks.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
};

export interface Printed {
  text: string;
  bytes: Buffer;
  truncated: boolean;
}

/** Exit code 1 without a complaint is git's way to say "none", and gives empty text. */
export async function runGit(path: string, args: string[], signal: AbortSignal): Promise<Printed> {
  const cwd = await realpath(path).catch(() => {
    throw new ToolRefusal('unreadable', `The folder ${path} cannot be opened. Correct it under git.repositories.`);
  });
  // The config vouches for the folder, whoever owns it. The ceiling keeps git out of a repository around it.
  const settings = [...SETTINGS, `safe.directory=${cwd}`].flatMap((setting) => ['-c', setting]);
  const env = { ...ENVIRONMENT, PATH: process.env.PATH, GIT_CEILING_DIRECTORIES: dirname(cwd) };
  const options = { cwd, env, signal, maxBuffer: MAX_OUTPUT_BYTES, killSignal: 'SIGKILL', encoding: 'buffer' } as const;
  return new Promise((resolve, reject) => {
    const child = execFile('git', ['--no-pager', ...settings, ...args], options, (error, stdout, stderr) => {
      const truncated = error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
      const complaint = /^(?:fatal|error): (.*)/m.exec(stderr.toString())?.[1];
      if (!error || truncated || (error.code === 1 && !complaint))
        resolve({ text: stdout.toString(), bytes: stdout, truncated });
      else if (signal.aborted) reject(new ToolRefusal('timed_out', 'git took too long and was ended. Ask for less.'));
      else reject(refusalFor(path, error.code, complaint));
    });
    child.stdin?.end();
  });
}

function refusalFor(path: string, code: unknown, complaint = `it ended with ${code}`): ToolRefusal {
  if (code === 'ENOENT') return new ToolRefusal('unreadable', "git is not installed, or not on Errand's PATH.");
  if (!complaint.startsWith('not a git repository')) return new ToolRefusal('git_failed', `git: ${complaint}`);
  return new ToolRefusal(
    'unreadable',
    `${path} is not the top of a git repository. Correct it under git.repositories.`,
  );
}
