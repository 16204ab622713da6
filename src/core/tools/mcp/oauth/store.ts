import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { fingerprint } from '../../../../lib/ids.ts';
import type { RemoteEndpoint } from '../../../config/mcp-servers.ts';

/** What a server said when it turned a request away. */
export interface Challenge {
  resourceMetadataUrl?: string;
  scope?: string;
}

export interface Grant {
  /** Only one that Errand registered: a configured secret stays in the config. */
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
  redirectUrl?: string;
  /** What the next login should ask for. */
  wanted?: Challenge;
  /** Of a person's own login. A refresh keeps it. */
  signedInAt?: string;
}

/** The `person` of the login that `errand login` makes. */
export const SHARED = '';

export interface LoginId {
  server: string;
  person: string;
  /** An entry that now names another address or client must not get the old one's tokens. */
  boundTo: string;
}

export interface StoredLogin {
  /** Empty if there is no login. */
  grant: Grant;
  /** Changes with each write. Null if there is no login. */
  revision: string | null;
  /** There is one, which this process has no key for. */
  underOtherKey?: boolean;
}

/** A list of tools, and the people to whom the server gave it. */
export interface NotedTools {
  people: string[];
  tools: McpTool[];
}

export interface LoginStore {
  read(id: LoginId): Promise<StoredLogin>;
  write(id: LoginId, grant: Grant): Promise<void>;
  /** Does nothing if the login has been replaced or removed since it was read, so that a refresh undoes no logout. */
  update(id: LoginId, revision: string, grant: Grant): Promise<void>;
  remove(id: LoginId): Promise<void>;
  /** Takes the sole right to refresh the login for some seconds, or extends it. */
  claim(id: LoginId, holder: string): Promise<boolean>;
  release(id: LoginId, holder: string): Promise<void>;
  /** A server where each person signs in lists no tools to Errand itself, so what it listed to them is kept. */
  noteTools(id: LoginId, tools: McpTool[]): Promise<void>;
  /** Of all of the server's logins. */
  notedTools(id: LoginId): Promise<NotedTools[]>;
  /** How many of the server's logins this process has no key for. */
  countUnderOtherKey(id: LoginId): Promise<number>;
}

export function loginId(server: string, { url, oauth }: RemoteEndpoint, person = SHARED): LoginId {
  return { server, person, boundTo: fingerprint([url, oauth?.grant ?? null, oauth?.clientId ?? null]) };
}

export function joinScopes(...scopes: (string | undefined)[]): string | undefined {
  return [...new Set(scopes.flatMap((scope) => scope?.split(' ') ?? []))].filter(Boolean).join(' ') || undefined;
}
