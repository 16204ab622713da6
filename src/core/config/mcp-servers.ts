import { resolve } from 'node:path';
import { diffChars } from 'diff';
import { z } from 'zod';
import { flag } from '../../lib/settings-fields.ts';
import type { Risk } from '../types/tool.ts';
import { DEFAULT_OAUTH, type OAuthConfig, oauthSchema } from './mcp-oauth.ts';

export const MAX_TOOL_SECONDS = 3600;
const MIN_SECRET_LENGTH = 8;
export const SERVER_NAME = /^[\w-]{1,64}$/;
/** Keys that would narrow who may run what. Ignoring one would allow more than its author meant. */
const RESTRICTION = /approv|confirm|permission|secondperson|^lock|expir|^(?:allow|deny|denied|block)|tools$/;
/** An entry's own keys that restrict. */
const GUARDS = ['risk', 'disabled', 'enabled', 'allowed_agents', 'includeTools', 'excludeTools'];
/** Other hosts' ways to ask less. */
const HARMLESS = /^(?:autoapprove|alwaysallow)$/;
/** What the top-level `tools:` rules do enforce. */
const TOOL_RULE = /approv|confirm|secondperson|^lock|expir/;
const SECRET_NAME =
  /token|secret|passw|key|auth(?!or(?!i))|cookie|credential|signature|(?<![a-z])(?:pat|pass|pwd|sig|dsn)(?![a-z])/i;
/** What HTTP cannot carry, and the no-break space that a copied token would be turned away for. */
const UNSENDABLE = /[^\t -~\u00A1-\u00FF]/u;
/** A long run of letters and digits together, which no word has. */
const RANDOM_RUN = /(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}/i;

export interface RemoteEndpoint {
  kind: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  /** Null when the entry signs its own requests. */
  oauth: OAuthConfig | null;
}

export type Endpoint =
  { kind: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd: string } | RemoteEndpoint;

export interface ServerConfig {
  name: string;
  endpoint: Endpoint;
  disabled: boolean;
  timeoutSeconds: number | undefined;
  startupSeconds?: number;
  /** Names or patterns. A tool that these leave out is not there for anybody. */
  includeTools?: string[];
  excludeTools?: string[];
  /** By tool name or glob pattern. */
  risk: Record<string, Risk>;
  waive: string[];
  /** Writes that may be sent again with no harm. */
  idempotent: string[];
  /** Names or patterns. All agents may call its tools by default. */
  allowedAgents: string[] | undefined;
  ignoredKeys: string[];
}

// YAML reads `8080` and `true` as a number and a boolean.
const text = z.union([z.string(), z.number(), z.boolean()], { error: 'must be text' }).transform(String);
const values = z.record(z.string(), text, { error: 'must map names to values' }).default({});
const pattern = z.string({ error: 'must be a name or a pattern' }).min(1, 'must not be empty');
// In `access` a "!" leaves a tool out, and here it would match nothing.
const listedTool = pattern.regex(/^(?!!)/, 'must not begin with "!". Name the tools to leave out under excludeTools');
const SECONDS = `must be a number above 0 and at most ${MAX_TOOL_SECONDS}`;
const seconds = text.transform(Number).pipe(z.number(SECONDS).positive(SECONDS).max(MAX_TOOL_SECONDS, SECONDS));

const fields = {
  type: z
    .enum(['stdio', 'http', 'streamable-http', 'sse'], { error: 'must be stdio, http, streamable-http or sse' })
    .optional(),
  command: z.string({ error: 'must be the name or path of a program' }).min(1, 'must not be empty').optional(),
  args: z.array(text, { error: 'must be a list, such as [server.js]' }).default([]),
  env: values,
  cwd: z.string({ error: 'must be the path of a folder' }).optional(),
  url: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional(),
  headers: values,
  oauth: oauthSchema.optional(),
  disabled: flag.default(false),
  enabled: flag.default(true),
  timeoutSeconds: seconds.optional(),
  startupSeconds: seconds.optional(),
  includeTools: z.array(listedTool, { error: 'must be a list, such as [search]' }).optional(),
  excludeTools: z.array(listedTool, { error: 'must be a list, such as [delete_page]' }).optional(),
  risk: z
    .record(pattern, z.enum(['read', 'write', 'destructive'], { error: 'must be read, write or destructive' }), {
      error: 'must map tools to risks, such as {close_ticket: destructive}',
    })
    .default({}),
  waive: z.array(pattern, { error: 'must be a list, such as [add_comment]' }).default([]),
  idempotent: z.array(pattern, { error: 'must be a list, such as [set_status]' }).default([]),
  allowed_agents: z.array(pattern, { error: 'must be a list of agents' }).optional(),
};

const entrySchema = z.looseObject(fields, { error: 'must hold a command or a url' });
type Entry = z.infer<typeof entrySchema>;

export const mcpServersSchema = z
  .record(z.string(), entrySchema, { error: 'must map names to servers' })
  .superRefine((entries, context) => {
    for (const [name, entry] of Object.entries(entries)) {
      for (const message of problemsOf(name, entry)) context.addIssue({ code: 'custom', path: [name], message });
    }
  })
  .default({});

function extraKeys(entry: Entry): string[] {
  return Object.keys(entry).filter((key) => !Object.hasOwn(fields, key));
}

function restricts(key: string): boolean {
  const plain = key.toLowerCase().replace(/[_-]/g, '');
  return RESTRICTION.test(plain) && !HARMLESS.test(plain);
}

/** At most two letters are missing or added, which covers one that is wrong and two that are swapped. */
export function isSlipFor(key: string, field: string): boolean {
  return diffChars(key.toLowerCase(), field.toLowerCase(), { maxEditLength: 2 }) !== undefined;
}

function remedyFor(name: string, key: string): string {
  const plain = key.toLowerCase().replace(/[_-]/g, '');
  if (plain === 'allowedagents') return 'Write allowed_agents';
  if (!TOOL_RULE.test(plain)) {
    return 'List tools under includeTools or excludeTools, or limit who may use them under the top-level setting access';
  }
  const example = `tools: {"${name}.*": {approvers: [U012AB3CD], secondPerson: true, expiryMinutes: 30, lock: ${name}}}`;
  return `Such rules go under the top-level setting tools, as in ${example}`;
}

function signsItself({ headers }: Entry): boolean {
  return Object.keys(headers).some((header) => header.toLowerCase() === 'authorization');
}

function problemsOf(name: string, entry: Entry): string[] {
  const problems = extraKeys(entry)
    .filter(restricts)
    .map((key) => `has "${key}", which Errand does not enforce here. ${remedyFor(name, key)}`);
  for (const key of extraKeys(entry).filter((extra) => !restricts(extra))) {
    const meant = GUARDS.find((guard) => isSlipFor(key, guard));
    if (meant) problems.push(`has "${key}", which would be ignored. Write ${meant}`);
  }
  for (const [header, value] of entry.disabled || !entry.enabled ? [] : Object.entries(entry.headers)) {
    const odd = UNSENDABLE.exec(value.replace(/[\r\n]+$/, ''))?.[0]
      .codePointAt(0)
      ?.toString(16)
      .toUpperCase();
    if (odd) problems.push(`has the character U+${odd.padStart(4, '0')} in its header ${header}. Remove or replace it`);
  }
  if (entry.oauth && entry.command) problems.push('has "oauth", which needs a url');
  if (entry.oauth && signsItself(entry)) problems.push('must have either "oauth" or an Authorization header');
  if (!SERVER_NAME.test(name)) problems.push('must be named with at most 64 letters, digits, - and _');
  if (Boolean(entry.command) === Boolean(entry.url)) problems.push('must have either a command or a url');
  else if (entry.type && (entry.type === 'stdio') !== Boolean(entry.command)) {
    problems.push(`has the type ${entry.type}, which needs a ${entry.command ? 'url' : 'command'}`);
  }
  return problems;
}

/** `folder` holds the config file, and relative paths start there. */
export function resolveServers(entries: Record<string, Entry>, folder: string): ServerConfig[] {
  return Object.entries(entries).map(([name, entry]) => ({
    name,
    endpoint: endpointOf(entry, folder),
    disabled: entry.disabled || !entry.enabled,
    timeoutSeconds: entry.timeoutSeconds,
    startupSeconds: entry.startupSeconds,
    includeTools: entry.includeTools,
    excludeTools: entry.excludeTools,
    risk: entry.risk,
    waive: entry.waive,
    idempotent: entry.idempotent,
    allowedAgents: entry.allowed_agents,
    ignoredKeys: extraKeys(entry),
  }));
}

function endpointOf(entry: Entry, folder: string): Endpoint {
  const { type, url, headers, command = '', args, env, cwd = '.' } = entry;
  const { oauth = signsItself(entry) ? null : DEFAULT_OAUTH } = entry;
  if (url) return { kind: type === 'sse' ? 'sse' : 'http', url, headers, oauth };
  const program = /[\\/]/.test(command) ? resolve(folder, command) : command;
  return { kind: 'stdio', command: program, args, env, cwd: resolve(folder, cwd) };
}

export function signsPeopleIn({ endpoint }: ServerConfig): boolean {
  return endpoint.kind !== 'stdio' && endpoint.oauth?.perPerson === true;
}

/** Longest first, so that a value which holds another is hidden whole. */
export function secretsOfServers(servers: ServerConfig[]): string[] {
  const named = servers.flatMap(({ endpoint }): [string, string][] =>
    endpoint.kind === 'stdio'
      ? Object.entries(endpoint.env)
      : [
          ...Object.entries(endpoint.headers),
          ...new URL(endpoint.url).searchParams,
          ['secret', endpoint.oauth?.clientSecret ?? ''],
          ['secret', endpoint.oauth?.privateKey ?? ''],
        ],
  );
  // Hiding every value would take "production" out of every message, for NODE_ENV's sake.
  const given = named
    .filter(([name, value]) => SECRET_NAME.test(name) || (RANDOM_RUN.test(value) && !value.startsWith('/')))
    .map(([, value]) => value);
  // A server may quote a token without its scheme, or inside JSON.
  const forms = given.flatMap((value) => [
    value,
    value.replace(/^(?:Bearer|Basic|Token) +/i, ''),
    JSON.stringify(value).slice(1, -1),
  ]);
  return [...new Set(forms)].filter((form) => form.length >= MIN_SECRET_LENGTH).sort((a, b) => b.length - a.length);
}
