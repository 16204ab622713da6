import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { list, members, pathFrom, positive } from '../../lib/settings-fields.ts';
import { accessSettings } from './access.ts';
import { guardrailSettings } from './guardrails.ts';
import { mcpServersSchema, resolveServers } from './mcp-servers.ts';
import { modelSettings } from './models.ts';
import { operationSettings } from './operations.ts';
import { gatherServers, hostPlaceholder, withEnvFiles } from './other-hosts.ts';
import { toolRulesSchema } from './tool-rules.ts';
import { readTomlFile, readYamlFile, valuelessKeys } from './yaml-file.ts';

const DEFAULT_FILE = 'errand.yaml';
/** Without these, Errand would allow or delete more than it was told to. */
const RULE_SECTIONS = ['admins', 'access', 'serviceAccounts', 'tools', 'guardrails', 'extensions', 'retention'];

/** `folder` holds the config file, and relative paths start there. */
function settingsIn(folder: string) {
  return {
    admins: members.default([]),
    requestsPerMinute: positive(60).default(60),
    approvalExpiryDays: positive(7).pipe(z.number().max(3650, 'must be at most 3650')).default(7),
    calendar: pathFrom(folder).optional(),
    mcpServers: mcpServersSchema.transform((entries) => resolveServers(entries, folder)),
    tools: toolRulesSchema,
    skills: list(pathFrom(folder), '[./more-skills]').default([]),
    ...modelSettings(folder),
    ...guardrailSettings(folder),
    ...extensionSettings(folder),
    ...operationSettings(),
    ...accessSettings(),
  };
}

/** The built-in servers add their sections to this. */
export interface Config extends z.output<z.ZodObject<ReturnType<typeof settingsIn>>> {
  /** What the file holds that is not used as its author may expect. */
  configWarnings?: string[];
}

/** Top-level sections of the config that are not the core's. */
export interface AddedSections {
  schemas(configFile: string): z.ZodRawShape;
  /** Further files that they are read from. */
  filesIn(config: Config): string[];
  /** Those that hold rules, as `RULE_SECTIONS` do. */
  withRules: string[];
}

export interface ConfigFile {
  path: string;
  stamp: string | null;
  /** See `ruleSectionsOf`. Missing until the file has been read. */
  rules?: string[];
}

/** The sections in which the config has rules of its own. */
export function ruleSectionsOf(added: AddedSections, config: Config): string[] {
  const defaults = parseConfig(added, {}, DEFAULT_FILE);
  const isChanged = (name: string): boolean => !isDeepStrictEqual(Object(config)[name], Object(defaults)[name]);
  return [...RULE_SECTIONS, ...added.withRules].filter(isChanged);
}

export function findConfigFile(env: Record<string, string | undefined>): ConfigFile {
  const path = resolve(env.ERRAND_CONFIG ?? DEFAULT_FILE);
  return { path, stamp: stampOf(path) };
}

/** Changes when the file does, however it is replaced. Null when it is not there. */
export function stampOf(path: string): string | null {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
  } catch {
    return null;
  }
}

export function loadConfigFile(added: AddedSections, env: Record<string, string | undefined>): Config {
  const { path } = findConfigFile(env);
  const given = env.ERRAND_CONFIG || existsSync(path) ? readDocument(path) : {};
  // A failed save or mount leaves this, and the defaults have no admins and no limits.
  if (isBlank(given)) {
    throw new SetupError(
      `${path} is empty: it holds no settings. Put them back. To run on the defaults, write ${/\.toml$/i.test(path) ? '[mcpServers]' : '{}'} in it.`,
    );
  }
  const { document, warnings } = gatherServers(given, path, env, schemasOf(added, path));
  const open = [...RULE_SECTIONS, ...added.withRules]
    .flatMap((name) => valuelessKeys(Object(document)[name] ?? {}, [name]))[0]
    ?.join('.');
  if (open) throw new SetupError(`${path}: ${open} has no value. Give it one, or remove the line.`);
  const config = parseConfig(added, expandConfig(document, env, path), path);
  if (warnings.length > 0) config.configWarnings = warnings;
  const perMinute = env.ERRAND_REQUESTS_PER_MINUTE;
  if (perMinute && !/^[1-9]\d*$/.test(perMinute)) {
    throw new SetupError('ERRAND_REQUESTS_PER_MINUTE must be a whole number above 0, such as 60.');
  }
  return { ...config, requestsPerMinute: perMinute ? Number(perMinute) : config.requestsPerMinute };
}

function schemasOf(added: AddedSections, path: string): z.ZodRawShape {
  return { ...settingsIn(dirname(path)), ...added.schemas(path) };
}

/** Checks a config as if it stood in the file at `path`. */
export function parseConfig(added: AddedSections, document: unknown, path: string): Config {
  const sections = schemasOf(added, path);
  const schema = z.strictObject(sections, {
    error: 'must hold settings, such as "admins: [U012AB3CD]"',
  });
  const parsed = schema.safeParse(document);
  if (parsed.success) return parsed.data as unknown as Config;
  throw new SetupError(parsed.error.issues.map((issue) => describe(issue, path, Object.keys(sections))).join('\n'));
}

/** Nothing but space, comments, or names with no values. */
function isBlank(document: unknown): boolean {
  if (document === null) return true;
  const values = typeof document === 'object' ? Object.values(document) : [];
  return values.length > 0 && values.every((value) => value === null);
}

function readDocument(path: string): unknown {
  const isToml = /\.toml$/i.test(path);
  try {
    return isToml ? readTomlFile(path) : readYamlFile(path).value;
  } catch (error) {
    throw new SetupError(
      `ERRAND_CONFIG: cannot read ${path} as ${isToml ? 'TOML' : 'YAML or JSON'}. Correct it: ${messageOf(error)}`,
    );
  }
}

/** Expands after parsing, so that a variable's value can never change the file's structure. */
function expandConfig(document: unknown, env: Record<string, string | undefined>, path: string): unknown {
  if (typeof document !== 'object' || Array.isArray(document)) return document;
  const lookUp = (name: string): string => {
    const found = env[name];
    if (found === undefined) throw new SetupError(`${path} uses the variable ${name}, which is not set. Set it.`);
    return found;
  };
  const inSettings = (text: string): string => text.replace(/\$\uE000(\w+)\uE001/g, (_match, name) => lookUp(name));
  // Only here, since in a shell command these forms are the shell's own.
  const inServers = (text: string): string =>
    text.replace(/\$[\uE000{]([^{}\uE000\uE001]+)[\uE001}]|\{(env:\w+)\}/g, (match, inner, bare) => {
      const meant = hostPlaceholder(inner ?? bare, env, path) ?? match;
      return typeof meant === 'string' ? meant : lookUp(meant.variable);
    });
  const { mcpServers, ...settings } = Object(document);
  return { ...Object(expand(settings, inSettings)), mcpServers: withEnvFiles(expand(mcpServers, inServers), path) };
}

/** Also drops the names that have no value. */
function expand(value: unknown, fill: (text: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => expand(item, fill));
  if (value && typeof value === 'object') {
    const given = Object.entries(value).filter(([, item]) => item !== null);
    return Object.fromEntries(given.map(([key, item]) => [key, expand(item, fill)]));
  }
  return typeof value === 'string' ? fill(value) : value;
}

function describe(issue: z.core.$ZodIssue, path: string, sections: string[]): string {
  // It names a file and a line of its own.
  if (issue.code === 'custom' && issue.params?.isLocated) return issue.message;
  const where = issue.path.join('.');
  if (issue.code !== 'unrecognized_keys') return `${path}: ${where || 'the file'} ${issue.message}.`;
  const known = where ? `${where} ${issue.message}` : `The settings are ${sections.join(', ')}`;
  return `${path}: there is no setting "${issue.keys.join('", "')}". ${known}.`;
}

/** `folder` holds the config file, and relative paths start there. */
function extensionSettings(folder: string) {
  return {
    extensions: list(pathFrom(folder), '[./my-workflows.ts]').default([]),
    /** Each feature checks its own section, once its module has loaded. */
    features: z
      .record(z.string(), z.unknown(), { error: 'must map the names of features to their settings' })
      .default({}),
  };
}
