import { extractWWWAuthenticateParams } from '@modelcontextprotocol/sdk/client/auth.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { OAuthConfig } from '../../../config/mcp-oauth.ts';
import type { RemoteEndpoint } from '../../../config/mcp-servers.ts';
import { causeOf, NotAuthorised } from '../failures.ts';
import { Flow } from './flow.ts';
import { type Challenge, type Grant, GrantStore, joinScopes } from './store.ts';

/** Null unless the response asks for a token, or for a wider one. */
export function challengeOf(response: Response): Challenge | null {
  if (response.status !== 401 && response.status !== 403) return null;
  const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
  if (response.status === 403 && error !== 'insufficient_scope') return null;
  return { resourceMetadataUrl: resourceMetadataUrl?.href, scope };
}

/** Signs one server's requests, and renews its token when that is turned away. It never waits for a person. */
export class Bearer {
  readonly #server: string;
  readonly #url: string;
  readonly #oauth: OAuthConfig;
  readonly #store: GrantStore;
  #grant: Grant | undefined;
  #renewal: Promise<void> | undefined;

  constructor(home: string, server: string, endpoint: RemoteEndpoint, oauth: OAuthConfig) {
    this.#server = server;
    this.#url = endpoint.url;
    this.#oauth = oauth;
    this.#store = new GrantStore(home, server, endpoint);
  }

  secrets(): string[] {
    const { tokens, client } = this.#grant ?? {};
    return [tokens?.access_token, tokens?.refresh_token, client?.client_secret].flatMap((secret) => secret || []);
  }

  wrap(send: FetchLike): FetchLike {
    const signed = (url: string | URL, init: RequestInit | undefined): Promise<Response> => {
      const headers = new Headers(init?.headers);
      if (this.#token) headers.set('authorization', `Bearer ${this.#token}`);
      return send(url, { ...init, headers: Object.fromEntries(headers) });
    };
    return async (url, init) => {
      this.#grant ??= await this.#store.read();
      const used = this.#token;
      const response = await signed(url, init);
      const challenge = challengeOf(response);
      if (!challenge) return response;
      await response.body?.cancel();
      // One at a time, since a refresh token may be good only once.
      this.#renewal ??= this.#renew(used, challenge, response.status === 403).finally(() => {
        this.#renewal = undefined;
      });
      await this.#renewal;
      // It was turned away at the door, so sending it again repeats nothing.
      return signed(url, init);
    };
  }

  get #token(): string | undefined {
    return this.#grant?.tokens?.access_token;
  }

  async #renew(used: string | undefined, challenge: Challenge, tooNarrow: boolean): Promise<void> {
    // A login, or another request, may have got a new one already.
    const grant = await this.#store.read();
    this.#grant = grant;
    if (this.#token && this.#token !== used) return;

    const wanted = { ...challenge, scope: joinScopes(grant.tokens?.scope, grant.wanted?.scope, challenge.scope) };
    const unattended = this.#oauth.grant === 'client_credentials';
    const logIn = `Run \`errand login ${this.#server}\` on Errand's machine`;
    if (!unattended && (tooNarrow || !grant.tokens?.refresh_token)) {
      if (tooNarrow) await this.#store.write({ ...grant, wanted });
      const need = tooNarrow ? `a login with the scope ${challenge.scope ?? 'that it lacks'}` : 'a login';
      throw new NotAuthorised(`It needs ${need} (HTTP ${tooNarrow ? 403 : 401}). ${logIn}`);
    }
    const knownIssuer = grant.tokens?.issuer;
    const flow = new Flow({ url: this.#url, oauth: this.#oauth, challenge: wanted, grant, knownIssuer });
    const failure = await flow.run().then((renewed) => (renewed ? null : 'no new token was given'), causeOf);
    if (failure !== null) {
      if (unattended) throw new NotAuthorised(`It got no token for its client credentials: ${failure}`);
      throw new NotAuthorised(`Its login could not be renewed: ${failure}. ${logIn}`);
    }
    this.#grant = flow.grant;
    await this.#store.write(flow.grant);
  }
}
