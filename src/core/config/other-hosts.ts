import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import type { z } from 'zod';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { fingerprint } from '../../lib/ids.ts';
import { isRecord } from '../../lib/record.ts';
import { decodeText } from '../../lib/text/decode-text.ts';
import { SERVER_NAME } from './mcp-servers.ts';
import { type EntryContext, inOwnWords } from './other-hosts-entry.ts';
import { hasErrandsName, isOtherHosts, isRuledOut, restrictionsIn, SERVER_LISTS } from './other-hosts-settings.ts';

// Other MCP hosts' ways to write the same servers, turned into Errand's.

type Mapping = Record<string, unknown>;
type Variables = Record<string, string | undefined>;

const SECTIONS = ['mcpServers', 'servers', 'mcp_servers', 'context_servers', 'mcp', 'mcp.servers'];
/** They serve only an editor. */
const EDITORS_OWN = ['$schema', 'inputs', 'mcp.inputs'];
const MAX_NAMED_SETTINGS = 20;

/**
 * The config with all of its servers under `mcpServers`, and without another host's settings. What is malformed is left
 * for the schema to name. `schemas` are those of Errand's own settings.
 */
export function gatherServers(
  given: unknown,
  path: string,
  env: Variables,
  schemas: z.ZodRawShape,
): { document: unknown; warnings: string[] } {
  if (!isRecord(given)) return { document: given, warnings: [] };
  const document = isOnlyServers(given, path, schemas) ? { mcpServers: given } : withMcpSplit(given);
  const isList = (key: string): boolean => SERVER_LISTS.includes(key) && Array.isArray(document[key]);
  const others = Object.entries(document).filter(([key]) => !SECTIONS.includes(key) && !EDITORS_OWN.includes(key));
  const sections = SECTIONS.filter((section) => document[section]);
  const isForeign = isOtherHosts(Object.fromEntries(others), sections, path, schemas);
  const settings = Object.fromEntries(others.filter(([key]) => !isList(key)));
  const warnings = new Set<string>();
  const entries = new Map<string, unknown>();
  const givenNames: string[] = [];
  for (const section of SECTIONS) {
    const found = entriesIn(document[section] ?? {});
    if (!found) throw new SetupError(`${path}: ${section} must map names to servers.`);
    for (const [givenName, entry] of found) {
      const name = serverName(givenName);
      if (entries.has(name)) throw new SetupError(`${path}: two servers are named ${name}. Rename or remove one.`);
      const context: EntryContext = {
        where: `${path}: ${section}.${givenName}`,
        section,
        folder: dirname(path),
        env,
        // A file with nothing but servers may be anyone's, but nobody means the text "$TOKEN" by TOKEN.
        readsBareVariable: (key, variable) => isForeign || (key === variable && !hasErrandsName(path)),
        warn: (problem) => warnings.add(`${section}.${givenName}: ${problem}`),
      };
      const off = isRuledOut(givenName, document) && { disabled: true };
      entries.set(name, isRecord(entry) ? inOwnWords({ ...entry, ...off }, context) : entry);
      givenNames.push(givenName);
    }
  }
  const mcpServers = Object.fromEntries(entries);
  if (!isForeign) return { document: { ...settings, mcpServers }, warnings: [...warnings] };
  return { document: { mcpServers }, warnings: [...passOver(settings, givenNames, path), ...warnings] };
}

/** Returns the warning that names them. */
function passOver(settings: Mapping, servers: string[], path: string): string[] {
  const restrictions = restrictionsIn(settings, servers);
  if (restrictions.length > 0) {
    throw new SetupError(
      `${path} limits tools or servers with "${restrictions.join('", "')}", which Errand does not enforce. Copy the servers into errand.yaml, and set the limits there under access or tools.`,
    );
  }
  const names = Object.keys(settings);
  const more = names.length > MAX_NAMED_SETTINGS ? ` and ${names.length - MAX_NAMED_SETTINGS} more` : '';
  const named = names.slice(0, MAX_NAMED_SETTINGS).join(', ');
  return named ? [`This is another host's file, so only its servers are read, and not ${named}${more}.`] : [];
}

/** A tool is called `server.tool`, and a server's name is also part of addresses and file names. */
export function serverName(given: string): string {
  if (SERVER_NAME.test(given)) return given;
  const plain = given.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '');
  // Where letters are lost, a hash keeps names apart.
  if (SERVER_NAME.test(plain) && /^[ -~]+$/.test(given)) return plain;
  return `${plain.slice(0, 50) || 'server'}-${fingerprint(given).slice(0, 6)}`;
}

/** As a plugin's file is, or an entry that was copied from a README. */
function isOnlyServers(document: Mapping, path: string, schemas: z.ZodRawShape): boolean {
  const isServer = ([name, entry]: [string, unknown]): boolean =>
    !SECTIONS.includes(name) && !Object.hasOwn(schemas, name) && isRecord(entry) && Boolean(entry.command ?? entry.url);
  return !hasErrandsName(path) && Object.entries(document).every(isServer);
}

/** `mcp` holds servers in OpenCode, a whole mcp.json in VS Code's settings, and settings in Gemini CLI. */
function withMcpSplit(document: Mapping): Mapping {
  const { mcp } = document;
  if (!isRecord(mcp)) return document;
  const servers: [string, unknown][] = [];
  const lifted: [string, unknown][] = [];
  for (const [key, value] of Object.entries(mcp)) {
    if (isRecord(value) && !isRecord(mcp.servers)) servers.push([key, value]);
    else if (value !== null) lifted.push([`mcp.${key}`, value]);
  }
  return { ...document, ...Object.fromEntries(lifted), mcp: Object.fromEntries(servers) };
}

function entriesIn(value: unknown): [string, unknown][] | null {
  if (Array.isArray(value)) {
    const areNamed = value.every((item) => isRecord(item) && typeof item.name === 'string');
    return areNamed ? value.map(({ name, ...entry }) => [name, entry]) : null;
  }
  return isRecord(value) ? Object.entries(value) : null;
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
