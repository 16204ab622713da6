import type { Config } from '../config/config-file.ts';
import { isSlipFor, signsPeopleIn } from '../config/mcp-servers.ts';
import { listAllows } from '../types/access.ts';
import type { Catalogue, ToolSignature } from '../types/tool.ts';
import { matches } from './mcp/tool.ts';
import { lockArguments } from './rules.ts';

const MAX_ALTERNATIVES = 200;
const GLOB = /[*?[({!+@\\]/;

/** A place in the config that names tools. */
interface Reference {
  /** The setting, as an admin would look for it. */
  setting: string;
  pattern: string;
  /** The access lists ignore case, and take a server's name for all of its tools. */
  isAccess?: boolean;
  /** It only allows more, so a slip in it leaves nothing unguarded. */
  loosens?: boolean;
  /** Its server may list the tool only to people who have yet to sign in, so only a near miss is taken for a slip. */
  mayBeUnlisted?: boolean;
  lock?: string | undefined;
}

/** A rule that applies to nothing, and so is likely to be misspelt. */
export interface StrayRule extends Pick<Reference, 'setting' | 'loosens'> {
  /** The servers that it could have been meant for. */
  servers: string[];
  /** The argument that its lock names, and none of its tools takes. */
  argument?: string;
}

/** A rule that a server which has not listed its tools could yet satisfy is not stray. */
export function strayRules(config: Config, catalogue: Catalogue): StrayRule[] {
  const strays = referencesIn(config).flatMap((reference) =>
    alternativesOf(reference.pattern).flatMap((pattern) => judge({ ...reference, pattern }, catalogue) ?? []),
  );
  return [...new Map(strays.map((stray) => [`${stray.setting} ${stray.servers}`, stray])).values()];
}

function judge(reference: Reference, catalogue: Catalogue): StrayRule | null {
  const { setting, pattern, isAccess, loosens, mayBeUnlisted, lock } = reference;
  const fits = (name: string): boolean =>
    isAccess ? listAllows([pattern, `${pattern}.*`], name) : matches(name, pattern);
  const servers = [...catalogue.keys()].filter((server) => couldCover(pattern, server, isAccess));
  const listed = servers.flatMap((server) => catalogue.get(server) ?? []);
  const named = listed.filter(({ name }) => fits(name));
  if (servers.some((server) => catalogue.get(server) === null)) return null;
  if (named.length === 0) {
    if (mayBeUnlisted && !listed.some(({ name }) => isSlipFor(pattern, name))) return null;
    // A rule for all of a server's tools holds for any that it may gain.
    const isForWholeServer = servers.some((server) => fits(`${server}.x`) && fits(`${server}.y`));
    return isForWholeServer ? null : { setting, loosens, servers };
  }
  const argument = lockArguments(lock ?? '').find((name) => !named.some((tool) => takes(tool, name)));
  const meant = servers.filter((server) => named.some(({ name }) => name.startsWith(`${server}.`)));
  return argument ? { setting: `${setting}.lock`, servers: meant, argument } : null;
}

function takes({ parameters }: ToolSignature, argument: string): boolean {
  return parameters?.includes(argument) ?? true;
}

/** Goes by the text before the first wildcard. */
function couldCover(pattern: string, server: string, ignoreCase = false): boolean {
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text);
  const [fixed = ''] = pattern.split(GLOB, 1);
  if (fixed === pattern || fixed.includes('.')) return fold(fixed.split('.', 1)[0] ?? '') === fold(server);
  return fold(server).startsWith(fold(fixed));
}

/** In `shell.{deploy,rolback}` the one must not hide the slip in the other. */
function alternativesOf(pattern: string): string[] {
  const all = [pattern];
  for (let at = 0; at < all.length && all.length < MAX_ALTERNATIVES; ) {
    const [, before, choices, after] = /^([^{]*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(all[at] ?? '') ?? [];
    if (choices) all.splice(at, 1, ...choices.split(',').map((choice) => `${before}${choice}${after}`));
    else at += 1;
  }
  return all;
}

function referencesIn({ tools, access, mcpServers }: Config): Reference[] {
  const lists = [
    ...Object.entries(access.roles).map(([role, { tools }]) => [`access.roles.${role}`, tools] as const),
    ...Object.entries(access.channels).map(([channel, { tools }]) => [`access.channels.${channel}`, tools] as const),
  ];
  return [
    ...Object.entries(tools).map(([pattern, { lock }]) => ({ setting: `tools."${pattern}"`, pattern, lock })),
    ...lists.flatMap(([place, entries = []]) =>
      entries.map((entry) => ({
        setting: `${place}.tools "${entry}"`,
        pattern: entry.replace(/^!/, ''),
        isAccess: true,
        loosens: !entry.startsWith('!'),
      })),
    ),
    ...mcpServers.flatMap((server) => {
      const { name, includeTools = [], excludeTools = [], risk, waive, idempotent } = server;
      const under = (key: string, pattern: string, loosens: boolean): Reference => ({
        setting: `mcpServers.${name}.${key} "${pattern}"`,
        pattern: `${name}.${pattern}`,
        loosens,
      });
      return [
        ...includeTools.map((pattern) => under('includeTools', pattern, true)),
        ...excludeTools.map((pattern) => ({
          ...under('excludeTools', pattern, false),
          mayBeUnlisted: signsPeopleIn(server),
        })),
        ...Object.entries(risk).map(([pattern, given]) => under('risk', pattern, given === 'read')),
        ...waive.map((pattern) => under('waive', pattern, true)),
        ...idempotent.map((pattern) => under('idempotent', pattern, true)),
      ];
    }),
  ];
}
