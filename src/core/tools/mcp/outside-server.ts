import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult, Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { waitAtMost, withDeadline } from '../../../lib/async/deadline.ts';
import { type ServerConfig, signsPeopleIn } from '../../config/mcp-servers.ts';
import { OutcomeUnknown, ToolError } from '../../errors.ts';
import type { Logger } from '../../logger.ts';
import { shorten } from '../../wording/format.ts';
import {
  causeOf,
  faultedArguments,
  NotAuthorised,
  NotSent,
  neverArrived,
  timedOut,
  wasRejected,
  wasTooLarge,
} from './failures.ts';
import { cleaned, cleanResult } from './hide.ts';
import { Bearer } from './oauth/bearer.ts';
import { type LoginStore, loginId } from './oauth/store.ts';
import { tooLarge } from './result.ts';
import { describeHealth, type Health, type HostedServer } from './server.ts';
import { Session, type SessionEvents } from './session.ts';
import { type Call, describeTool, matches, type Tool } from './tool.ts';
import { callBeingSent } from './transports.ts';

const SHOWN_LENGTH = 500;
const READY_POLL_MS = 25;
const FAILURES_TO_PAUSE = 5;
const REFRESH_GRACE_MS = 5000;

export interface Timing {
  /** Long, since `npx` may have to download the server first. */
  connectMs: number;
  /** How long a call waits for a server that is connecting or restarting. */
  waitMs: number;
  checkEveryMs: number;
  /** The wait before the first restart, which doubles each time. */
  backoffMs: number;
  pauseMs: number;
}

const TIMING: Timing = { connectMs: 60_000, waitMs: 10_000, checkEveryMs: 30_000, backoffMs: 500, pauseMs: 30_000 };

export interface Supervision {
  log: Logger;
  secrets: string[];
  logins: LoginStore;
  timing?: Partial<Timing>;
  /** A server has listed its tools, and no call has reached the new ones yet. */
  onTools?(): void;
}

export function outsideTools(
  config: ServerConfig,
  listed: McpTool[],
  send: (call: Call) => Promise<CallToolResult>,
): Map<string, Tool> {
  const policy = { ...config, waived: config.waive, outside: true, personal: signsPeopleIn(config) };
  const wanted = listed.filter(({ name }) => {
    const fits = (pattern: string): boolean => matches(name, pattern);
    return (config.includeTools?.some(fits) ?? true) && !config.excludeTools?.some(fits);
  });
  return new Map(wanted.map((tool) => describeTool(tool, policy, send)).map((tool) => [tool.name, tool]));
}

/** Keeps one session to a configured server open: checks it, restarts it with backoff, and pauses a hopeless one. */
export class OutsideServer implements HostedServer {
  readonly name: string;
  tools: ReadonlyMap<string, Tool> = new Map();
  listed: McpTool[] = [];
  readonly config: ServerConfig;
  readonly #log: Logger;
  readonly #configSecrets: string[];
  readonly #bearer: Bearer | undefined;
  readonly #calls = new Set<Promise<unknown>>();
  readonly #timing: Timing;
  readonly #onTools: Supervision['onTools'];
  readonly #closing = new Set<Promise<void>>();
  #state: Health['state'] = 'disabled';
  #problem = '';
  /** Why the last start failed, if it was for want of a token. */
  #unauthorised: NotAuthorised | null = null;
  #session: Session | null = null;
  #attempt: Promise<void> = Promise.resolve();
  /** In a row. A handshake alone does not clear them, or a server that dies right after one would never be paused. */
  #failures = 0;
  /** The next restart or health check. */
  #timer: NodeJS.Timeout | undefined;

  /** With `person`, it uses that person's own login. */
  constructor(config: ServerConfig, { log, secrets, logins, timing, onTools }: Supervision, person?: string) {
    this.#onTools = onTools;
    this.name = config.name;
    this.config = config;
    this.#log = log.child({ server: config.name });
    this.#configSecrets = secrets;
    const { endpoint } = config;
    if (endpoint.kind !== 'stdio' && endpoint.oauth)
      this.#bearer = new Bearer(logins, loginId(config.name, endpoint, person), endpoint.url, endpoint.oauth);
    this.#timing = { ...TIMING, ...timing };
    if (config.startupSeconds) this.#timing.connectMs = config.startupSeconds * 1000;
  }

  /** Returns at once. */
  start(): void {
    clearTimeout(this.#timer);
    this.#state = 'connecting';
    this.#attempt = this.#connect();
  }

  health(): Health {
    const stderr = this.#state === 'connecting' && this.#session ? this.#stderrOf(this.#session) : '';
    return { state: this.#state, problem: this.#problem || stderr };
  }

  /** Its last start failed for want of a login. */
  get needsLogin(): boolean {
    return this.#unauthorised?.needsLogin ?? false;
  }

  async settle(ms: number): Promise<void> {
    if (this.#state === 'down' || this.#isPausedForLogin) this.start();
    if (this.#state === 'connecting') await waitAtMost(this.#attempt, ms);
  }

  async close(): Promise<void> {
    this.#state = 'disabled';
    this.#endSession();
    await Promise.all(this.#closing);
    // The tokens of a refresh under way must reach the database before that closes.
    if (this.#bearer) await waitAtMost(this.#bearer.idle(), REFRESH_GRACE_MS);
  }

  /** Closes once the calls under way have ended. */
  async retire(): Promise<void> {
    while (this.#calls.size > 0) await Promise.allSettled(this.#calls);
    await this.close();
  }

  get #isPausedForLogin(): boolean {
    return this.#state === 'paused' && this.needsLogin;
  }

  get #secrets(): string[] {
    return [...this.#configSecrets, ...(this.#bearer?.secrets() ?? [])];
  }

  async #connect(): Promise<void> {
    const events: SessionEvents = {
      onTools: (listed) => this.#catalogue(listed),
      onLost: (cause) => this.#lose(session, cause),
    };
    const session = new Session(this.config.endpoint, events, (send) => this.#bearer?.wrap(send) ?? send);
    this.#session = session;
    const { connectMs } = this.#timing;
    const late = (): Error => new Error(`It did not answer within ${connectMs / 1000} s`);
    try {
      await withDeadline(Promise.race([session.open(), session.closed]), connectMs, late);
    } catch (error) {
      if (this.#session === session) this.#unauthorised = error instanceof NotAuthorised ? error : null;
      return this.#lose(session, causeOf(error));
    }
    if (this.#session !== session) return;
    this.#state = 'ready';
    this.#problem = '';
    this.#unauthorised = null;
    this.#log.info({ tools: this.tools.size }, `The server ${this.name} is ready`);
    this.#timer = setInterval(async () => {
      if (await session.check()) this.#failures = 0;
    }, this.#timing.checkEveryMs).unref();
  }

  #catalogue(listed: McpTool[]): void {
    this.listed = listed.map((tool) => ({ ...tool, description: cleaned(tool.description, this.#secrets) }));
    this.tools = outsideTools(this.config, this.listed, (call) => this.call(call));
    this.#onTools?.();
  }

  #lose(session: Session, cause: string): void {
    if (this.#session !== session) return;
    this.#endSession();
    this.#failures += 1;
    this.#state = this.#failures >= FAILURES_TO_PAUSE ? 'paused' : 'down';
    this.#problem = `${this.#shown(cause)}.\n${this.#stderrOf(session)}`.trim();
    const { pauseMs, backoffMs } = this.#timing;
    const retryInMs = this.#state === 'paused' ? pauseMs : backoffMs * 2 ** (this.#failures - 1);
    this.#log.warn({ retryInMs }, describeHealth(this.name, this.health()));
    this.#timer = setTimeout(() => this.start(), retryInMs).unref();
  }

  #endSession(): void {
    clearTimeout(this.#timer);
    const session = this.#session;
    this.#session = null;
    if (!session) return;
    const closing: Promise<void> = session
      .close()
      .catch((error: unknown) => this.#log.warn({ err: error }, 'a session did not close'))
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }

  call(call: Call): Promise<CallToolResult> {
    const { onProgress, elicit } = call;
    const sending = this.#send({
      ...call,
      onProgress: onProgress && ((text) => onProgress(cleaned(text, this.#secrets))),
      elicit: elicit && ((request, signal) => elicit(cleaned(request, this.#secrets), signal)),
    }).finally(() => this.#calls.delete(sending));
    this.#calls.add(sending);
    return sending;
  }

  /** A call outwaits a brief outage. If each brought a restart forward, five calls would turn that into a pause. */
  async awaitRestart(signal?: AbortSignal): Promise<void> {
    const until = performance.now() + this.#timing.waitMs;
    // Waiting brings no login, but one may have been made since the last try.
    if ((this.#state === 'down' && this.#unauthorised) || this.#isPausedForLogin) this.start();
    const isComing = (): boolean => this.#state === 'connecting' || (this.#state === 'down' && !this.#unauthorised);
    while (isComing() && !signal?.aborted && performance.now() < until) await sleep(READY_POLL_MS);
  }

  async #send(call: Call, firstTry = true): Promise<CallToolResult> {
    await this.awaitRestart(call.signal);
    await call.beforeSend?.();
    const session = this.#state === 'ready' ? this.#session : null;
    if (!session) throw new NotSent(describeHealth(this.name, this.health()), this.needsLogin);
    if (call.signal?.aborted) throw new NotSent('The call was cancelled before it was sent.');
    try {
      const result = await callBeingSent.run(call, () => session.call(call));
      this.#failures = 0;
      await cleanResult(result, this.#secrets);
      return result;
    } catch (error) {
      if (wasTooLarge(error)) return tooLarge(error.message.replace(/^MCP error \S+ /, ''));
      const cause = this.#shown(causeOf(error));
      if (faultedArguments(error)) return { isError: true, content: [{ type: 'text', text: cause }] };
      const refused = `The server ${this.name} did not take the call: ${cause}`;
      if (wasRejected(error)) throw new ToolError(refused, { code: null, safeToRepeat: false });
      if (neverArrived(error)) {
        // A restarted server turns the old session away. The tool has not run, so this is no replay.
        if (firstTry && !(error instanceof NotAuthorised) && !(await session.check())) return this.#send(call, false);
        throw new NotSent(refused, error instanceof NotAuthorised && error.needsLogin);
      }
      const late = timedOut(error) && !call.signal?.aborted;
      const what = late ? `did not answer within ${call.timeoutMs / 1000} s.` : `gave no result: ${cause}.`;
      throw new OutcomeUnknown(`The server ${this.name} ${what}\n${this.#stderrOf(session)}`.trim());
    }
  }

  // Both hide before they cut, since part of a secret would not be recognised.
  #shown(text: string): string {
    return shorten(cleaned(text, this.#secrets), SHOWN_LENGTH);
  }

  #stderrOf({ stderr }: Session): string {
    const tail = cleaned(stderr, this.#secrets)
      .trim()
      .slice(-SHOWN_LENGTH * 2);
    return tail && `stderr: ${tail.toWellFormed()}`;
  }
}
