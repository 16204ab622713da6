import { randomUUID } from 'node:crypto';
import { mkdir, open, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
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
}

/** One server's tokens, in a file that only its owner can read. */
export class GrantStore {
  readonly path: string;
  /** An entry that now names another address or client must not get the old one's tokens. */
  readonly #boundTo: string;

  constructor(home: string, server: string, { url, oauth }: RemoteEndpoint) {
    this.path = join(home, 'oauth', `${server}.json`);
    this.#boundTo = fingerprint([url, oauth?.grant ?? null, oauth?.clientId ?? null]);
  }

  async read(): Promise<Grant> {
    try {
      const { boundTo, ...grant } = JSON.parse(await readFile(this.path, 'utf8'));
      return boundTo === this.#boundTo ? grant : {};
    } catch (error) {
      // A new login mends a damaged file.
      if (error instanceof SyntaxError || (error as { code?: string }).code === 'ENOENT') return {};
      throw error;
    }
  }

  /** Synced and then renamed, since the refresh token before it may be spent. */
  async write(grant: Grant): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    const draft = `${this.path}.${randomUUID()}`;
    const file = await open(draft, 'wx', 0o600);
    try {
      await file.writeFile(JSON.stringify({ boundTo: this.#boundTo, ...grant }));
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, this.path);
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}

export function joinScopes(...scopes: (string | undefined)[]): string | undefined {
  return [...new Set(scopes.flatMap((scope) => scope?.split(' ') ?? []))].filter(Boolean).join(' ') || undefined;
}
