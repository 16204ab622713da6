import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { isRecord } from '../../lib/record.ts';
import { isSlipFor } from './mcp-servers.ts';

// What stands beside the servers in another host's file.

type Mapping = Record<string, unknown>;

/** Names that other hosts have too, so that only the value tells whose the setting is. */
const SHARED_NAMES = ['tools', 'extensions', 'features', 'skills', 'git', 'models'];
const ONLY_THESE_SERVERS = ['mcp.allowed', 'allowMCPServers'];
const NOT_THESE_SERVERS = ['mcp.excluded', 'excludeMCPServers', 'disabledMcpServers', 'disabledMcpjsonServers'];

export const SERVER_LISTS = [...ONLY_THESE_SERVERS, ...NOT_THESE_SERVERS];

export function hasErrandsName(path: string): boolean {
  return /^errand\b/i.test(basename(path));
}

/** In doubt a file is Errand's own, where a misspelt rule stops the start. `sections` are those that hold its servers. */
export function isOtherHosts(settings: Mapping, sections: string[], path: string, schemas: z.ZodRawShape): boolean {
  if (hasErrandsName(path) || sections.length === 0) return false;
  if (Object.entries(settings).some(([key, value]) => isMeantForErrand(key, value, schemas))) return false;
  if (sections.some((section) => section !== 'mcpServers') || basename(dirname(path)) === '.gemini') return true;
  return !/\.ya?ml$/i.test(path) && Object.keys(settings).some((key) => !Object.hasOwn(schemas, key));
}

function isMeantForErrand(key: string, value: unknown, schemas: z.ZodRawShape): boolean {
  return Object.entries(schemas).some(([name, schema]) => {
    if (!isSlipFor(key, name)) return false;
    if (!SHARED_NAMES.includes(name)) return true;
    const parts = typeof value === 'object' ? Object.entries(value ?? {}) : [];
    // These two would take a misspelt rule for another host's, and anything for Errand's.
    if (name === 'tools') return parts.some(([tool, rule]) => /[.*]/.test(tool) && isRecord(rule));
    if (name === 'features') return parts.length > 0 && parts.every(([, section]) => isRecord(section));
    return parts.length > 0 && z.safeParse(schema, value).success;
  });
}

/** Whether one of the file's lists of servers leaves this one out. */
export function isRuledOut(name: string, settings: Mapping): boolean {
  const has = (key: string): boolean | null => (Array.isArray(settings[key]) ? settings[key].includes(name) : null);
  return ONLY_THESE_SERVERS.some((key) => has(key) === false) || NOT_THESE_SERVERS.some(has);
}

/** The settings, at any depth, that seem to keep tools or servers from being used. */
export function restrictionsIn(value: unknown, servers: string[], keys: string[] = []): string[] {
  if (isRecord(value))
    return Object.entries(value).flatMap(([key, item]) => restrictionsIn(item, servers, [...keys, key]));
  return restricts(keys, value, servers) ? [keys.join('.')] : [];
}

function restricts(keys: string[], value: unknown, servers: string[]): boolean {
  const words = keys
    .join(' ')
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .replace(/[._-]/g, ' ')
    .toLowerCase();
  if (!/\b(?:tools?|mcp(?:json)?|permissions?|context servers)\b/.test(words)) return false;
  const narrows = /\b(?:exclude|include|den[yi]|disallow|disable|enabled|block|ask\b|allow.*servers|mcp allow)/.test(
    words,
  );
  // An agent's file lists all that it may use.
  if (words === 'tools' && Array.isArray(value)) return !value.includes('*');
  // A rule such as "Bash(rm *)" is about a tool of that host's own.
  if (Array.isArray(value)) return narrows && value.some((item) => !/^[A-Z]\w*\(.*\)$/s.test(String(item)));
  if (/\b(?:disabled? mcp|mcp disabled?)$/.test(words)) return value !== false;
  if (typeof value === 'string' && narrows && /\b(?:tools|servers|allowed|excluded)$/.test(words)) return true;
  if (value !== false && !['deny', 'ask', 'confirm', 'none'].includes(String(value))) return false;
  const isOurs = (key: string): boolean =>
    key === '*' || servers.some((name) => key === name || ['_', '*', ':'].some((mark) => key.includes(name + mark)));
  return keys.some(isOurs) || /\bmcp(?: enabled| access)?$|\ball context servers$|^permissions?$/.test(words);
}
