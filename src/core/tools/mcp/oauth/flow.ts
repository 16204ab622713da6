import { auth, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { createPrivateKeyJwtAuth } from '@modelcontextprotocol/sdk/client/auth-extensions.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { OAuthConfig } from '../../../config/mcp-oauth.ts';
import { causeOf } from '../failures.ts';
import { type Challenge, type Grant, joinScopes } from './store.ts';

const REQUEST_TIMEOUT_MS = 20_000;

export interface FlowSetup {
  url: string;
  oauth: OAuthConfig;
  challenge: Challenge;
  /** Where to begin. */
  grant: Grant;
  /** Where the configured secret went before. It goes nowhere else. */
  knownIssuer: string | undefined;
  /** Only a login has one, and only a login may register a client. */
  state?: string;
  /** Of a login that another process began. */
  verifier?: string;
}

/** One exchange with an authorization server, through the SDK. It keeps nothing: `grant` is what came of it. */
export class Flow {
  readonly grant: Grant;
  /** Where the person must go, once `run` has returned false. */
  authorizationUrl: URL | undefined;
  /** PKCE's secret, from the same moment. */
  verifier: string;
  /** Why its last request failed, if that may pass. The SDK drops this, and goes on as if a login were needed. */
  outage: string | undefined;
  readonly #setup: FlowSetup;
  readonly #provider: OAuthClientProvider;

  constructor(setup: FlowSetup) {
    this.#setup = setup;
    this.grant = { ...setup.grant };
    this.verifier = setup.verifier ?? '';
    this.#provider = this.#createProvider();
  }

  /** Whether it ended with tokens. */
  async run(authorizationCode?: string): Promise<boolean> {
    const { url, challenge } = this.#setup;
    const result = await auth(this.#provider, {
      serverUrl: url,
      authorizationCode,
      scope: this.#provider.clientMetadata.scope,
      resourceMetadataUrl: challenge.resourceMetadataUrl ? new URL(challenge.resourceMetadataUrl) : undefined,
      fetchFn: (address, init) => this.#fetch(address, init),
    });
    return result === 'AUTHORIZED';
  }

  /** The entry's headers are for the MCP server alone, so these requests carry none. */
  async #fetch(...[url, init]: Parameters<FetchLike>): Promise<Response> {
    try {
      const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
      const { status } = response;
      const mayPass = status >= 500 || status === 408 || status === 429;
      this.outage = mayPass ? `the authorization server answered HTTP ${status}` : undefined;
      return response;
    } catch (error) {
      this.outage = `the authorization server did not answer: ${causeOf(error)}`;
      throw error;
    }
  }

  #createProvider(): OAuthClientProvider {
    const { oauth, challenge, knownIssuer, state } = this.#setup;
    const { clientId, clientSecret, privateKey, algorithm: alg } = oauth;
    const { grant } = this;
    const unattended = oauth.grant === 'client_credentials';
    const configured = clientId && { client_id: clientId, client_secret: clientSecret };
    const provider: OAuthClientProvider = {
      redirectUrl: unattended ? undefined : grant.redirectUrl,
      clientMetadataUrl: oauth.clientMetadataUrl,
      clientMetadata: {
        client_name: 'Errand',
        redirect_uris: grant.redirectUrl ? [grant.redirectUrl] : [],
        grant_types: unattended ? ['client_credentials'] : ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        scope: joinScopes(oauth.scope, challenge.scope),
      },
      state: () => state ?? '',
      clientInformation: () => (configured ? { ...configured, issuer: oauth.issuer ?? knownIssuer } : grant.client),
      tokens: () => grant.tokens,
      saveTokens: (tokens) => void Object.assign(grant, { tokens }),
      redirectToAuthorization: (url) => {
        this.authorizationUrl = url;
      },
      saveCodeVerifier: (made) => {
        this.verifier = made;
      },
      codeVerifier: () => this.verifier,
    };
    if (state && !configured) provider.saveClientInformation = (client) => void Object.assign(grant, { client });
    if (unattended) {
      provider.prepareTokenRequest = (scope) =>
        new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) });
    }
    if (clientId && privateKey) {
      provider.addClientAuthentication = createPrivateKeyJwtAuth({
        issuer: clientId,
        subject: clientId,
        privateKey,
        alg,
      });
    }
    return provider;
  }
}
