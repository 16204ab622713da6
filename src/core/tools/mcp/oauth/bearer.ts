import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { extractWWWAuthenticateParams } from '@modelcontextprotocol/sdk/client/auth.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { OAuthConfig } from '../../../config/mcp-oauth.ts';
import { causeOf, NotAuthorised } from '../failures.ts';
import { Flow } from './flow.ts';
import {
  type Challenge,
  type Grant,
  joinScopes,
  type LoginId,
  type LoginStore,
  SHARED,
  type StoredLogin,
} from './store.ts';

const CLAIM_POLL_MS = 100;
const CLAIM_WAIT_MS = 45_000;
const EXTEND_EVERY_MS = 3000;
/** The authorization server's word that the login is over, and not that it is in trouble itself. */
const LOGIN_IS_OVER = ['invalid_grant', 'invalid_client', 'unauthorized_client', 'invalid_scope', 'access_denied'];

/** Null unless the response asks for a token, or for a wider one. */
export function challengeOf(response: Response): Challenge | null {
  if (response.status !== 401 && response.status !== 403) return null;
  const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
  if (response.status === 403 && error !== 'insufficient_scope') return null;
  return { resourceMetadataUrl: resourceMetadataUrl?.href, scope };
}

/** Signs requests with one login, and renews its token when that is turned away. It never waits for a person. */
export class Bearer {
  readonly #store: LoginStore;
  readonly #id: LoginId;
  readonly #url: string;
  readonly #oauth: OAuthConfig;
  #login: StoredLogin | undefined;
  /** `#login` holds new tokens that the store failed to take. The refresh token that it has may be spent. */
  #isUnsaved = false;
  /** Counts refreshes, so that a read which began before one does not bring the old tokens back. */
  #refreshes = 0;
  #renewal: Promise<void> | undefined;

  constructor(store: LoginStore, id: LoginId, url: string, oauth: OAuthConfig) {
    this.#store = store;
    this.#id = id;
    this.#url = url;
    this.#oauth = oauth;
  }

  secrets(): string[] {
    const { tokens, client } = this.#login?.grant ?? {};
    return [tokens?.access_token, tokens?.refresh_token, client?.client_secret].flatMap((secret) => secret || []);
  }

  /** Resolves once no refresh is under way. */
  async idle(): Promise<void> {
    await this.#renewal?.catch(() => {});
  }

  wrap(send: FetchLike): FetchLike {
    const signed = (url: string | URL, init: RequestInit | undefined): Promise<Response> => {
      const headers = new Headers(init?.headers);
      if (this.#token) headers.set('authorization', `Bearer ${this.#token}`);
      // The server may know the session, and take a request with no token for the person's own.
      else if (this.#id.person !== SHARED) throw this.#needs('a login');
      return send(url, { ...init, headers: Object.fromEntries(headers) });
    };
    return async (url, init) => {
      // Read each time, so that a logout holds at once. A server that has wanted no token costs no query.
      if (!this.#login) await this.#load().catch(unreadable);
      else if (this.#token) await this.#load().catch(() => {});
      const refreshes = this.#refreshes;
      for (let renewals = 0; ; renewals++) {
        const used = this.#token;
        const response = await signed(url, init);
        const challenge = challengeOf(response);
        // A token that was only found in the store may be as stale as the one before it.
        if (!challenge || renewals >= (refreshes === this.#refreshes ? 2 : 1)) return response;
        await response.body?.cancel();
        this.#renewal ??= this.#renew(used, challenge, response.status === 403)
          .catch(unreadable)
          .finally(() => {
            this.#renewal = undefined;
          });
        // It was turned away at the door, so sending it again repeats nothing.
        await this.#renewal;
      }
    };
  }

  get #token(): string | undefined {
    return this.#login?.grant.tokens?.access_token;
  }

  async #load(): Promise<StoredLogin> {
    if (this.#isUnsaved && this.#login) await this.#save(this.#login);
    const before = this.#refreshes;
    const read = await this.#store.read(this.#id);
    if (!this.#login || before === this.#refreshes) this.#login = read;
    return this.#login;
  }

  async #save({ grant, revision }: StoredLogin): Promise<void> {
    await (revision ? this.#store.update(this.#id, revision, grant) : this.#store.write(this.#id, grant));
    this.#isUnsaved = false;
  }

  /** One process at a time: a refresh token may be good only once, and a second use may void the whole login. */
  async #renew(used: string | undefined, challenge: Challenge, tooNarrow: boolean): Promise<void> {
    const holder = randomUUID();
    const claim = (): Promise<boolean> => this.#store.claim(this.#id, holder);
    for (const until = performance.now() + CLAIM_WAIT_MS; performance.now() < until; await sleep(CLAIM_POLL_MS)) {
      const isClaimed = await claim();
      const extending = isClaimed ? setInterval(() => claim().catch(() => {}), EXTEND_EVERY_MS) : undefined;
      try {
        const login = await this.#load();
        // A login, another request or another replica may have got a new one already.
        if (this.#token && this.#token !== used) return;
        if (isClaimed || !login.revision) return await this.#refresh(login, challenge, tooNarrow);
      } finally {
        clearInterval(extending);
        if (isClaimed) await this.#store.release(this.#id, holder).catch(() => {});
      }
    }
    throw new NotAuthorised('Another replica is still renewing its login');
  }

  async #refresh({ grant, revision }: StoredLogin, challenge: Challenge, tooNarrow: boolean): Promise<void> {
    const wanted = { ...challenge, scope: joinScopes(grant.tokens?.scope, grant.wanted?.scope, challenge.scope) };
    const unattended = this.#oauth.grant === 'client_credentials';
    const keep = (changed: Grant): Promise<void> => this.#save({ grant: changed, revision });
    // So that the person is asked before their next call is approved, and not after.
    const signOut = async (): Promise<void> => {
      if (this.#id.person !== SHARED && revision) await keep({ wanted });
    };
    if (!unattended && tooNarrow) {
      if (revision || this.#id.person === SHARED) await keep({ ...grant, wanted });
      throw this.#needs(`a login with the scope ${challenge.scope ?? 'that it lacks'} (HTTP 403)`);
    }
    if (!unattended && !grant.tokens?.refresh_token) {
      await signOut();
      throw this.#needs('a login (HTTP 401)');
    }
    const knownIssuer = grant.tokens?.issuer;
    const flow = new Flow({ url: this.#url, oauth: this.#oauth, challenge: wanted, grant, knownIssuer });
    try {
      if (!(await flow.run())) throw new Error('no new token was given');
    } catch (error) {
      if (unattended)
        throw new NotAuthorised(`It got no token for its client credentials: ${flow.outage ?? causeOf(error)}`);
      if (flow.outage) throw new NotAuthorised(`Its login could not be renewed: ${flow.outage}. Try again later`);
      const isOver = LOGIN_IS_OVER.includes(Object(error).errorCode);
      if (isOver) await signOut();
      throw new NotAuthorised(`Its login could not be renewed: ${causeOf(error)}${this.#remedy}`, isOver);
    }
    this.#refreshes += 1;
    this.#login = { grant: flow.grant, revision };
    this.#isUnsaved = true;
    await this.#save(this.#login).catch(() => {});
  }

  #needs(what: string): NotAuthorised {
    return new NotAuthorised(`It needs ${what}${this.#remedy}`, true);
  }

  get #remedy(): string {
    const otherKey = this.#login?.underOtherKey
      ? '. One is stored under another key: give every replica the ERRAND_ENCRYPTION_KEY that it was stored with'
      : '';
    return this.#id.person === SHARED ? `${otherKey}. Run \`errand login ${this.#id.server}\` on Errand's machine` : '';
  }
}

/** Whatever went wrong, the request has not reached its tool. */
function unreadable(error: unknown): never {
  throw error instanceof NotAuthorised ? error : new NotAuthorised(`Its login could not be read: ${causeOf(error)}`);
}
