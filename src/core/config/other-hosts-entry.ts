import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SetupError } from '../../lib/errors.ts';
import { isRecord } from '../../lib/record.ts';
import { MAX_TOOL_SECONDS } from './mcp-servers.ts';

// Other MCP hosts' ways to write one server's entry, turned into Errand's. What is malformed is left for the schema.

type Mapping = Record<string, unknown>;

export interface EntryContext {
  /** The file and the entry, for errors. */
  where: string;
  section: string;
  /** It holds the config file. */
  folder: string;
  env: Record<string, string | undefined>;
  /** Whether `$NAME` means a variable in the value of this key. */
  readsBareVariable(key: string, name: string): boolean;
  warn(problem: string): void;
}

const OTHER_NAMES: Record<string, string[]> = {
  url: ['serverUrl', 'httpUrl'],
  type: ['transport', 'transportType'],
  env: ['environment'],
  headers: ['http_headers'],
  includeTools: ['enabled_tools', 'enabledTools'],
  excludeTools: ['disabled_tools', 'disabledTools'],
};
const OAUTH_NAMES: Record<string, string[]> = {
  clientId: ['client_id', 'CLIENT_ID'],
  clientSecret: ['client_secret', 'CLIENT_SECRET'],
  scope: ['scopes'],
  callbackPort: ['callback_port'],
};
/** Errand finds these out from the server, or has its own. */
const OAUTH_IGNORED = [
  'authorizationUrl',
  'tokenUrl',
  'registrationUrl',
  'authServerMetadataUrl',
  'redirectUri',
  'audiences',
  'tokenParamName',
];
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
const BARE_VARIABLE = /(?<![\w$])\$([A-Za-z_]\w*)/g;

export function inOwnWords(given: Mapping, context: EntryContext): Mapping {
  // Copilot's is a list of the tools to use. As a mapping it holds rules, which the schema refuses.
  const tools = typeof given.tools === 'string' ? given.tools.split(/\s*,\s*/) : given.tools;
  const listsTools = Array.isArray(tools)
    ? renamed({ ...given, tools }, { includeTools: ['tools'] }, context.where)
    : given;
  const entry = withCommand(renamed(listsTools, OTHER_NAMES, context.where), context.folder);
  if (entry.type) entry.type = typeOf(entry.type);
  takeTimeouts(entry, context.section);
  takeCredentials(entry, context);
  takeOAuth(entry, context.where);
  markBareVariables(entry, context);
  return entry;
}

function renamed(given: Mapping, otherNames: Record<string, string[]>, where: string): Mapping {
  const entry = { ...given };
  for (const [own, names] of Object.entries(otherNames)) {
    for (const name of names.filter((other) => (entry[other] ?? null) !== null)) {
      const [mine, theirs] = [entry[own], entry[name]].map((value) => (own === 'type' ? typeOf(value) : value));
      if (!isDeepStrictEqual(mine ?? theirs, theirs)) {
        throw new SetupError(`${where} has "${name}" beside another value for "${own}". Keep one.`);
      }
      entry[own] = theirs;
      delete entry[name];
    }
  }
  return entry;
}

function typeOf(given: unknown): unknown {
  return (typeof given === 'string' && TYPES.get(given.toLowerCase().replace(/[\s_-]/g, ''))) || given;
}

function withCommand(entry: Mapping, folder: string): Mapping {
  const { command, args } = entry;
  if (isRecord(command)) {
    const { path, ...rest } = command;
    return { ...entry, ...rest, command: path };
  }
  // Cursor takes a whole command line. One that needs a shell is not taken apart.
  const isLine = typeof command === 'string' && /^[\w.-]+ [^"'|&;<>]+$/.test(command);
  const words = isLine && !existsSync(resolve(folder, command)) ? command.trim().split(/ +/) : command;
  const hasArgs = args !== undefined && !isDeepStrictEqual(args, []);
  return Array.isArray(words) && !hasArgs ? { ...entry, command: words[0], args: words.slice(1) } : entry;
}

function takeTimeouts(entry: Mapping, section: string): void {
  const take = (theirs: string, own: string, perSecond: number): void => {
    const value = Number(entry[theirs]);
    if (!Number.isFinite(value) || value <= 0 || entry[own] !== undefined) return;
    entry[own] = Math.min(value / perSecond, MAX_TOOL_SECONDS);
    delete entry[theirs];
  };
  take('tool_timeout_sec', 'timeoutSeconds', 1);
  take('startup_timeout_sec', 'startupSeconds', 1);
  take('startup_timeout_ms', 'startupSeconds', 1000);
  // Gemini CLI counts milliseconds, and Cline seconds up to an hour. Under `mcp` it does not limit a call.
  if (section !== 'mcp') take('timeout', 'timeoutSeconds', Number(entry.timeout) > MAX_TOOL_SECONDS ? 1000 : 1);
}

/** Codex names the variables that hold them. */
function takeCredentials(entry: Mapping, { where, env, warn }: EntryContext): void {
  const isOff = entry.enabled === false || entry.disabled === true;
  const add = (to: 'env' | 'headers', name: string, value: string): void => {
    const given = entry[to] ?? {};
    if (!isRecord(given)) return;
    if (to === 'headers' && Object.keys(given).some((header) => header.toLowerCase() === name.toLowerCase())) {
      throw new SetupError(`${where} gives its header ${name} twice. Keep one.`);
    }
    entry[to] = { [name]: value, ...given };
  };
  const reference = (key: string, variable: unknown): string => {
    if (typeof variable === 'string' && /^\w+$/.test(variable)) return `\${env:${variable}}`;
    throw new SetupError(`${where}.${key} must name variables, such as API_TOKEN, and not hold their values.`);
  };
  const addIfSet = (key: string, to: 'env' | 'headers', name: string, variable: unknown): void => {
    const value = reference(key, variable);
    if (env[String(variable)] !== undefined) add(to, name, value);
    else if (!isOff) warn(`${key} names the variable ${variable}, which is not set. Set it.`);
  };
  const { bearer_token: token, bearer_token_env_var: tokenVariable, env_http_headers: headers, env_vars: vars } = entry;
  if (typeof token === 'string') {
    add('headers', 'Authorization', `Bearer ${token}`);
    delete entry.bearer_token;
  }
  if (tokenVariable && !isOff) {
    add('headers', 'Authorization', `Bearer ${reference('bearer_token_env_var', tokenVariable)}`);
  }
  delete entry.bearer_token_env_var;
  if (isRecord(headers)) {
    for (const [name, variable] of Object.entries(headers)) addIfSet('env_http_headers', 'headers', name, variable);
    delete entry.env_http_headers;
  }
  if (Array.isArray(vars)) {
    for (const name of vars.map((item) => (isRecord(item) ? item.name : item))) addIfSet('env_vars', 'env', name, name);
    delete entry.env_vars;
  }
}

function takeOAuth(entry: Mapping, where: string): void {
  const signsItself = Object.keys(Object(entry.headers)).some((header) => /^authorization$/i.test(header));
  if (entry.url && !signsItself) {
    // Cursor's, and then Codex's.
    if (entry.oauth === undefined && isRecord(entry.auth) && 'CLIENT_ID' in entry.auth) {
      entry.oauth = entry.auth;
      delete entry.auth;
    }
    const oauth = entry.oauth ?? {};
    if (entry.scopes && isRecord(oauth)) {
      entry.oauth = { scopes: entry.scopes, ...oauth };
      delete entry.scopes;
    }
  }
  if (!isRecord(entry.oauth)) return;
  const oauth = renamed(entry.oauth, OAUTH_NAMES, `${where}.oauth`);
  for (const key of OAUTH_IGNORED.filter((name) => name in oauth)) {
    entry[`oauth.${key}`] = oauth[key];
    delete oauth[key];
  }
  if (oauth.enabled === true) delete oauth.enabled;
  entry.oauth = oauth.enabled === false ? false : oauth;
}

/** Gemini CLI fills in `$NAME`. Elsewhere it may be part of a password, so a warning quotes none of it. */
function markBareVariables(entry: Mapping, { env, readsBareVariable, warn }: EntryContext): void {
  const mark = (place: string, key: string, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    const marked = value.replace(BARE_VARIABLE, (match, name) =>
      env[name] !== undefined && readsBareVariable(key, name) ? `\${env:${name}}` : match,
    );
    if (/(?:^|[\s=])\$[A-Z_][A-Z\d_]*(?:$|\/)/.test(marked)) {
      warn(`${place} has a $NAME, which the server gets as typed. For a variable, write \${NAME} and set it.`);
    }
    return marked;
  };
  for (const group of ['env', 'headers', 'oauth']) {
    const values = entry[group];
    if (!isRecord(values)) continue;
    const marked = Object.entries(values).map(([key, value]) => [key, mark(`${group}.${key}`, key, value)]);
    entry[group] = Object.fromEntries(marked);
  }
  for (const key of ['url', 'command', 'cwd']) if (key in entry) entry[key] = mark(key, key, entry[key]);
  // An argument with a space may be a shell's script, which has variables of its own.
  if (Array.isArray(entry.args)) entry.args = entry.args.map((arg) => (/\s/.test(arg) ? arg : mark('args', '', arg)));
}
