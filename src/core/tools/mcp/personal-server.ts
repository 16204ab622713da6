import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { waitAtMost } from '../../../lib/async/deadline.ts';
import { messageOf } from '../../../lib/errors.ts';
import type { OAuthConfig } from '../../config/mcp-oauth.ts';
import type { RemoteEndpoint, ServerConfig } from '../../config/mcp-servers.ts';
import { isService } from '../../types/service-account.ts';
import { NotSent } from './failures.ts';
import { beginLogin, finishLogin, type PendingLogin } from './oauth/login.ts';
import { type Grant, type LoginId, loginId, SHARED } from './oauth/store.ts';
import { OutsideServer, outsideTools, type Supervision } from './outside-server.ts';
import { describeHealth, type Health, type HostedServer } from './server.ts';
import type { Call, Tool } from './tool.ts';

const REVIEW_EVERY_MS = 30_000;
const IDLE_MS = 600_000;

interface OwnSession {
  server: OutsideServer;
  /** A new sign-in may be to another account, so it gets a new session. */
  signedInAt: string | undefined;
  usedAt: number;
}

/**
 * A remote server that each person signs in to. Each has a session of their own while they use it, and service accounts
 * have that of the shared login. `tools` are those that it has listed to any of them, and are not for showing to a person.
 */
export class PersonalServer implements HostedServer {
  readonly name: string;
  readonly config: ServerConfig;
  tools: ReadonlyMap<string, Tool> = new Map();
  readonly #endpoint: RemoteEndpoint;
  readonly #oauth: OAuthConfig;
  readonly #supervision: Supervision;
  readonly #sessions = new Map<string, OwnSession>();
  readonly #retiring = new Set<OutsideServer>();
  /** By person, what the server last listed to them. */
  #noted = new Map<string, McpTool[]>();
  readonly #described = new WeakMap<McpTool[], ReadonlyMap<string, Tool>>();
  #common: McpTool[] = [];
  listed: McpTool[] = [];
  #state: 'disabled' | 'connecting' | 'started' = 'disabled';
  #starting: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(config: ServerConfig, supervision: Supervision) {
    const { name, endpoint } = config;
    if (endpoint.kind === 'stdio' || !endpoint.oauth) throw new Error(`${name} does not use OAuth`);
    this.name = name;
    this.config = config;
    this.#endpoint = endpoint;
    this.#oauth = endpoint.oauth;
    this.#supervision = supervision;
  }

  start(): void {
    this.#state = 'connecting';
    this.#starting = this.#review().then(() => {
      if (this.#state === 'connecting') this.#state = 'started';
    });
    this.#timer = setInterval(() => this.#review(), this.#supervision.timing?.checkEveryMs ?? REVIEW_EVERY_MS).unref();
  }

  /** What goes wrong in one person's session is told to that person alone. */
  health(): Health {
    if (this.#state !== 'started') return { state: this.#state, problem: '' };
    const shared = this.#sessions.get(SHARED)?.server.health();
    const states = [...this.#sessions.values()].map(({ server }) => server.health().state);
    if (states.includes('ready')) return { state: 'ready', problem: '' };
    return shared ?? { state: this.tools.size > 0 ? 'ready' : 'signed_out', problem: '' };
  }

  settle(ms: number): Promise<void> {
    return waitAtMost(this.#starting, ms);
  }

  awaitRestart(): Promise<void> {
    return this.#starting;
  }

  async close(): Promise<void> {
    this.#stop();
    await Promise.all([...this.#retiring].map((server) => server.close()));
  }

  /** Closes once the calls under way have ended. */
  async retire(): Promise<void> {
    this.#stop();
    await Promise.all([...this.#retiring].map((server) => server.retire()));
  }

  /** Opens the person's session, so that their tools are known. False if they must sign in first. */
  async enter(person: string): Promise<boolean> {
    const server = await this.#sessionOf(person);
    await server?.awaitRestart();
    if (!server || server.health().state === 'ready') return server !== null;
    // The start may have shown that the login is over.
    if (server.needsLogin || !(await this.#sessionOf(person))) return false;
    throw new NotSent(describeHealth(this.name, server.health()));
  }

  /** What it has listed to this person. Undefined if it has yet to. */
  listedTo(caller: string): ReadonlyMap<string, Tool> | undefined {
    const person = isService(caller) ? SHARED : caller;
    const own = this.#sessions.get(person)?.server;
    const listed = own?.health().state === 'ready' ? own.listed : this.#noted.get(person);
    return listed && this.#describe(listed);
  }

  /** An agent needs a tool to call before it can lead anyone to sign in, so until then it has those that all others have. */
  offeredTo(caller: string): ReadonlyMap<string, Tool> {
    return this.listedTo(caller) ?? this.#describe(this.#common);
  }

  async isUnderOtherKey(person: string): Promise<boolean> {
    return (await this.#supervision.logins.read(this.#idOf(person))).underOtherKey ?? false;
  }

  countUnderOtherKey(): Promise<number> {
    return this.#supervision.logins.countUnderOtherKey(this.#idOf(SHARED));
  }

  async signedInAt(person: string): Promise<Date | null> {
    const { signedInAt } = await this.#grantOf(person);
    return signedInAt ? new Date(signedInAt) : null;
  }

  async beginSignIn(person: string, redirectUrl: string, state: string): ReturnType<typeof beginLogin> {
    return beginLogin(this.#endpoint, this.#oauth, { before: await this.#grantOf(person), redirectUrl, state });
  }

  finishSignIn(pending: PendingLogin, answer: URLSearchParams): Promise<Grant> {
    return finishLogin(this.#endpoint, this.#oauth, pending, answer);
  }

  keepLogin(person: string, grant: Grant, now: Date): Promise<void> {
    return this.#supervision.logins.write(this.#idOf(person), { ...grant, signedInAt: now.toISOString() });
  }

  async signOut(person: string): Promise<void> {
    await this.#supervision.logins.remove(this.#idOf(person));
    this.#noted.delete(person);
    this.#end(person);
  }

  #idOf(person: string): LoginId {
    return loginId(this.name, this.#endpoint, person);
  }

  async #grantOf(person: string): Promise<Grant> {
    return (await this.#supervision.logins.read(this.#idOf(person))).grant;
  }

  /** Null if they have no login. */
  async #sessionOf(person: string): Promise<OutsideServer | null> {
    const { tokens, signedInAt } = await this.#grantOf(person).catch((error: unknown) => {
      throw new NotSent(`The login to ${this.name} could not be read: ${messageOf(error)}`);
    });
    if (this.#state === 'disabled') throw new NotSent(`The server ${this.name} is disabled.`);
    if (!tokens || this.#sessions.get(person)?.signedInAt !== signedInAt) this.#end(person);
    if (!tokens) return null;
    const server = this.#sessions.get(person)?.server ?? this.#open(person);
    this.#sessions.set(person, { server, signedInAt, usedAt: performance.now() });
    return server;
  }

  #open(person: string): OutsideServer {
    const { logins, log } = this.#supervision;
    const onTools = (): void => {
      this.#noted.set(person, server.listed);
      this.#catalogue();
      logins.noteTools(this.#idOf(person), server.listed).catch((err) => log.warn({ err }, 'tools were not noted'));
    };
    const server: OutsideServer = new OutsideServer(this.config, { ...this.#supervision, onTools }, person);
    server.start();
    return server;
  }

  #end(person: string): void {
    const server = this.#sessions.get(person)?.server;
    if (!server) return;
    this.#sessions.delete(person);
    this.#retiring.add(server);
    void server.retire().then(() => this.#retiring.delete(server));
  }

  #stop(): void {
    this.#state = 'disabled';
    clearInterval(this.#timer);
    for (const person of this.#sessions.keys()) this.#end(person);
  }

  /** Ends idle sessions, and takes up what other replicas have learnt. Never rejects. */
  async #review(): Promise<void> {
    const { logins, log } = this.#supervision;
    for (const [person, { server, usedAt }] of this.#sessions) {
      if (server.needsLogin || performance.now() - usedAt > IDLE_MS) this.#end(person);
    }
    try {
      const noted = (await logins.notedTools(this.#idOf(SHARED))).filter(({ tools }) => tools.length > 0);
      this.#noted = new Map(noted.flatMap(({ people, tools }) => people.map((person) => [person, tools] as const)));
      this.#catalogue();
      await (await this.#sessionOf(SHARED))?.awaitRestart();
    } catch (error) {
      if (this.#state !== 'disabled') log.warn({ err: error }, `The logins to ${this.name} could not be read`);
    }
  }

  #catalogue(): void {
    const open = [...this.#sessions.values()].map(({ server }) => server.listed).filter(({ length }) => length > 0);
    const lists = [...new Set([...this.#noted.values(), ...open])];
    const listed = [...new Map(lists.flat().map((tool) => [tool.name, tool])).values()];
    const names = lists.map((list) => new Set(list.map(({ name }) => name)));
    this.#common = listed.filter(({ name }) => names.every((list) => list.has(name)));
    if (isDeepStrictEqual(listed, this.listed)) return;
    this.listed = listed;
    this.tools = this.#describe(listed);
    this.#supervision.onTools?.();
  }

  #describe(listed: McpTool[]): ReadonlyMap<string, Tool> {
    const tools = this.#described.get(listed) ?? outsideTools(this.config, listed, (call) => this.#send(call));
    this.#described.set(listed, tools);
    return tools;
  }

  async #send(call: Call): Promise<CallToolResult> {
    const person = isService(call.person) ? SHARED : call.person;
    const server = await this.#sessionOf(person);
    if (server) return server.call(call);
    const remedy =
      person === SHARED ? ` for service accounts. Run \`errand login ${this.name}\` on Errand's machine` : '';
    throw new NotSent(`The server ${this.name} needs a login${remedy}.`, true);
  }
}
