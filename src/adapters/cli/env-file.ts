import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findConfigFile } from '../../core/config/config-file.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { decodeText } from '../../lib/text/decode-text.ts';

/** Not `.env`, which may be another program's. The files and git servers keep a name like this one from view. */
const NAME = '.env.errand';
const MAX_BYTES = 1_000_000;
const ASSIGNMENT = /^(?:export\s+)?([A-Za-z_]\w*)\s*=(.*)$/;
const READ_BY_NODE = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'];
/** These send ERRAND_TOKEN to ERRAND_URL, often from somebody else's checkout, whose files must not redirect it. */
const CLIENTS = ['ask', 'gate', 'mcp'];

export interface EnvLine {
  text: string;
  /** Missing for a comment or an empty line. */
  variable?: { name: string; value: string };
}

export function configPath(): string {
  return findConfigFile({ ERRAND_CONFIG: process.env.ERRAND_CONFIG?.trim() || undefined }).path;
}

export function envFilePath(): string {
  return join(dirname(configPath()), NAME);
}

/** Adds the variables of the file beside the config to the environment, whose own values win. */
export function loadEnvFile(command: string): void {
  if (CLIENTS.includes(command) && process.env.ERRAND_TOKEN?.trim()) return;
  const path = envFilePath();
  const variables = variablesIn(readEnvFile(path));
  for (const [name, value] of variables) if (!process.env[name]?.trim()) process.env[name] = value;
  if (variables.size > 0 && process.platform !== 'win32' && statSync(path).mode & 0o004) {
    console.error(`Everybody on this machine can read ${path}. Run: chmod 600 ${path}`);
  }
}

export function variablesIn(lines: EnvLine[]): Map<string, string> {
  return new Map(lines.flatMap(({ variable }) => (variable ? [[variable.name, variable.value]] : [])));
}

/** Node's own reader skips a line that it cannot read, and cuts a password at its `#`. */
export function readEnvFile(path: string): EnvLine[] {
  if (!existsSync(path)) return [];
  return readText(path)
    .split(/\r\n?|\n/)
    .map((text, index) => {
      // The line itself may hold a secret.
      const fault = (cause: string): SetupError => new SetupError(`${path}, line ${index + 1}: ${cause}`);
      const line = text.trim();
      if (line === '' || line.startsWith('#')) return { text };
      const [, name, written = ''] = ASSIGNMENT.exec(line) ?? [];
      if (!name) throw fault('write it as NAME=value, or begin it with #.');
      if (READ_BY_NODE.includes(name)) throw fault(`Node reads ${name} before this file. Set it in the environment.`);
      const value = /^\s*["'“‘]/.test(written)
        ? /^\s*(["'])(.*?)\1(?:\s+#.*)?$/.exec(written)?.[2]
        : written.replace(/\s#.*/, '').trim();
      if (value === undefined)
        throw fault(`the value of ${name} needs a pair of straight quotes on one line, or none.`);
      return { text, variable: { name, value } };
    });
}

function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error('it is over 1 MB');
    const decoded = decodeText(readFileSync(path));
    if (decoded.kind === 'binary') throw new Error('it is not text');
    return decoded.text;
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}
