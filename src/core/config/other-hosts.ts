import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { isDeepStrictEqual, parseEnv } from 'node:util';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { isRecord } from '../../lib/record.ts';
import { decodeText } from '../../lib/text/decode-text.ts';

// Other MCP hosts' ways to write the same servers, turned into Errand's.

type Mapping = Record<string, unknown>;
type Variables = Record<string, string | undefined>;

const SECTIONS = ['mcpServers', 'servers', 'mcp_servers', 'context_servers', 'mcp'];
/** They serve only an editor. */
const EDITORS_OWN = ['$schema', 'inputs'];
const OTHER_NAMES: Record<string, string[]> = {
  url: ['serverUrl', 'httpUrl'],
  type: ['transport', 'transportType'],
  env: ['environment'],
  headers: ['http_headers'],
};
/** In lower case, and without spaces, `-` or `_`. */
const TYPES = new Map([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['streamable', 'http'],
  ['remote', 'http'],
  ['sse', 'sse'],
]);

/** The config with all of its servers under `mcpServers`. What is malformed is left for the schema to name. */
export function gatherServers(document: unknown, path: string): unknown {
  if (!isRecord(document)) return document;
  const entries = new Map<string, unknown>();
  const others = Object.entries(document).filter(([key]) => !SECTIONS.includes(key) && !EDITORS_OWN.includes(key));
  for (const section of SECTIONS) {
    const found = entriesIn(section, document[section] ?? {});
    if (!found) throw new SetupError(`${path}: ${section} must map names to servers.`);
    for (const [name, entry] of found) {
      if (entries.has(name)) throw new SetupError(`${path}: two servers are named ${name}. Rename or remove one.`);
      entries.set(name, isRecord(entry) ? inOwnWords(entry, `${path}: ${section}.${name}`) : entry);
    }
  }
  return Object.fromEntries([...others, ['mcpServers', Object.fromEntries(entries)]]);
}

function entriesIn(section: string, value: unknown): [string, unknown][] | null {
  if (Array.isArray(value)) {
    const areNamed = value.every((item) => isRecord(item) && typeof item.name === 'string');
    return areNamed ? value.map(({ name, ...entry }) => [name, entry]) : null;
  }
  if (!isRecord(value)) return null;
  // VS Code's settings hold its whole mcp.json under this key.
  return Object.entries(section === 'mcp' && isRecord(value.servers) ? value.servers : value);
}

function inOwnWords(given: Mapping, where: string): Mapping {
  const entry = { ...given };
  for (const [own, names] of Object.entries(OTHER_NAMES)) {
    for (const name of names.filter((other) => (entry[other] ?? null) !== null)) {
      const [mine, theirs] = [entry[own], entry[name]].map((value) => (own === 'type' ? typeOf(value) : value));
      if (!isDeepStrictEqual(mine ?? theirs, theirs)) {
        throw new SetupError(`${where} has "${name}" beside another value for "${own}". Keep one.`);
      }
      entry[own] = theirs;
      delete entry[name];
    }
  }
  if (entry.type) entry.type = typeOf(entry.type);
  const { command, args } = entry;
  if (isRecord(command)) {
    const { path, ...rest } = command;
    return { ...entry, ...rest, command: path };
  }
  if (Array.isArray(command) && args === undefined) return { ...entry, command: command[0], args: command.slice(1) };
  return entry;
}

function typeOf(given: unknown): unknown {
  return (typeof given === 'string' && TYPES.get(given.toLowerCase().replace(/[\s_-]/g, ''))) || given;
}

/** Adds to each entry's `env` what its `envFile` holds. */
export function withEnvFiles(entries: unknown, path: string): unknown {
  const fill = (name: string, given: unknown): unknown => {
    if (!isRecord(given) || typeof given.envFile !== 'string') return given;
    const { envFile, env = {}, ...entry } = given;
    try {
      const decoded = decodeText(readFileSync(resolve(dirname(path), envFile)));
      if (decoded.kind === 'binary') throw new Error('it is not text');
      return { ...entry, env: isRecord(env) ? { ...parseEnv(decoded.text), ...env } : env };
    } catch (error) {
      throw new SetupError(`${path}: mcpServers.${name}.envFile cannot be read: ${messageOf(error)}.`);
    }
  };
  return Object.fromEntries(Object.entries(Object(entries)).map(([name, entry]) => [name, fill(name, entry)]));
}

/**
 * What another host means by `${inner}` in a server's entry: a text, or a variable to look up. Null if none gives it a
 * meaning, so that it stays as it is.
 */
export function hostPlaceholder(inner: string, env: Variables, path: string): string | { variable: string } | null {
  const { kind, name = '' } =
    /^(?<kind>input|command|config|secrets?)[:.](?![-=+?])(?<name>.+)$/.exec(inner)?.groups ?? {};
  if (kind) {
    const variable = name.replace(/\W+/g, '_').toUpperCase();
    throw new SetupError(
      `${path} uses \${${inner}}, which only another host can fill in. Write \${env:${variable}} in its place, and set the variable ${variable}.`,
    );
  }
  const { variable, fallback } = /^(?:env:)?(?<variable>\w+)(?::-(?<fallback>.*))?$/.exec(inner)?.groups ?? {};
  if (variable && fallback !== undefined) return env[variable] || fallback;
  if (variable && env[variable] !== undefined) return { variable };
  return placesOf(path).get(inner) ?? (variable ? { variable } : null);
}

function placesOf(path: string): Map<string, string> {
  const folder = dirname(path);
  // An editor keeps the file in a hidden folder of the workspace.
  const workspace = ['.vscode', '.cursor'].includes(basename(folder)) ? dirname(folder) : folder;
  return new Map([
    ['workspaceFolder', workspace],
    ['workspaceFolderBasename', basename(workspace)],
    ['userHome', homedir()],
    ['pathSeparator', sep],
    ['/', sep],
  ]);
}
