import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  App,
  type AppOptions,
  HTTPModuleFunctions,
  HTTPReceiver,
  type ReceiverEvent,
  SocketModeReceiver,
} from '@slack/bolt';
import type { SlackSettings } from '../../core/config/settings.ts';
import type { Logger } from '../../core/logger.ts';
import { waitAtMost } from '../../lib/async/deadline.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { errorCode, slackLogger } from './api.ts';
import { type EventDependencies, type EventPayload, saveEvent } from './events.ts';
import { type InteractionDependencies, Interactions } from './interactions/index.ts';
import { SocketLog } from './socket-log.ts';
import { socketDispatcher } from './socket-proxy.ts';

const REFUSED_SOCKET_RETRY_MS = 30_000;

/** Bolt acknowledges an event before any listener runs, so a crash would lose it. This saves it first. */
class SavingApp extends App {
  readonly #save: (payload: EventPayload) => Promise<void>;

  constructor(options: AppOptions, save: (payload: EventPayload) => Promise<void>) {
    super(options);
    this.#save = save;
  }

  override async processEvent(received: ReceiverEvent): Promise<void> {
    if (!received.body.event) return super.processEvent(received);
    // If this throws there is no ack, and Slack delivers the event again.
    await this.#save(received.body as EventPayload);
    await received.ack();
  }
}

export interface Connection {
  /** In HTTP mode, what answers `POST /slack/events`. */
  handleRequest: ((request: IncomingMessage, response: ServerResponse) => Promise<void>) | null;
  start(): Promise<void>;
  isConnected(): boolean;
  /** Resolves once no command or click waits for its ack. Slack allows each 3 s, and does not send it again. */
  settled(): Promise<void>;
  stop(): Promise<void>;
}

export function createConnection(
  settings: SlackSettings,
  deps: InteractionDependencies & EventDependencies,
): Connection {
  const { installation, log } = deps;
  const logger = slackLogger(log);
  const socketLog = new SocketLog(log);
  const receiver =
    settings.mode === 'http'
      ? new HTTPReceiver({ signingSecret: settings.signingSecret, logger })
      : new SocketModeReceiver({
          appToken: settings.appToken,
          dispatcher: socketDispatcher(log),
          logger: socketLog.logger,
          // Its own options, with retries: one failed attempt to reconnect must not be the last.
          installerOptions: {
            clientOptions: {
              slackApiUrl: settings.apiUrl,
              fetch: socketLog.fetch,
              timeout: 15_000,
              retryConfig: { forever: true, retries: 20, factor: 1.5, maxTimeout: 15_000, unref: true },
            },
          },
        });
  const { botId, botUserId } = installation;
  const app = new SavingApp(
    { receiver, logger, convoStore: false, authorize: async () => ({ botToken: settings.botToken, botId, botUserId }) },
    (payload) => saveEvent(deps, payload),
  );
  const interactions = new Interactions(deps);
  interactions.listen(app);
  const settled = (): Promise<void> => interactions.settled();
  app.error(async (error) => log.error({ cause: messageOf(error) }, 'a Slack listener failed'));

  if (receiver instanceof SocketModeReceiver) {
    socketLog.watch(receiver.client);
    return { ...socketConnection(receiver, log), settled };
  }
  // Errand's one listener serves the route, so this receiver is never started.
  return {
    handleRequest: (request, response) => receive(receiver, request, response),
    start: async () => {},
    isConnected: () => true,
    settled,
    stop: async () => {},
  };
}

/** The listener has limited the body's size. On a signed body of `null`, Bolt throws where nothing can catch it. */
async function receive(receiver: HTTPReceiver, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const buffered = Object.assign(request, { rawBody: await buffer(request) });
  let isNull = false;
  try {
    isNull = HTTPModuleFunctions.parseHTTPRequestBody(buffered) === null;
  } catch {
    // Bolt refuses it, after the signature.
  }
  if (isNull) response.writeHead(400).end();
  else receiver.requestListener(buffered, response);
}

function socketConnection({ client }: SocketModeReceiver, log: Logger): Omit<Connection, 'settled'> {
  const stopping = new AbortController();
  return {
    handleRequest: null,
    async start() {
      await client.start().catch((error: unknown) => {
        throw new SetupError(
          `SLACK_APP_TOKEN: Socket Mode did not connect (${errorCode(error) ?? messageOf(error)}). Make an app-level token with connections:write, and turn Socket Mode on.`,
        );
      });
      outlastRefusals(client, log, stopping.signal);
    },
    // The client closes a socket whose pings go unanswered, so a silent one counts as down.
    isConnected: () => client.websocket?.isActive() ?? false,
    stop() {
      stopping.abort();
      return waitAtMost(client.disconnect(), 1000);
    },
  };
}

/** The client reconnects by its own `start`. If Slack refuses the token, that throws where it would end the process. */
function outlastRefusals(client: SocketModeReceiver['client'], log: Logger, signal: AbortSignal): void {
  const connect = client.start.bind(client);
  client.start = async () => {
    while (!signal.aborted) {
      try {
        return await connect();
      } catch (error) {
        if (signal.aborted) break;
        log.error(
          { cause: errorCode(error) ?? messageOf(error) },
          'Socket Mode did not reconnect: check SLACK_APP_TOKEN',
        );
        await sleep(REFUSED_SOCKET_RETRY_MS, undefined, { signal }).catch(() => {});
      }
    }
    return { ok: false };
  };
}
