// Not the sandbox: its checks would add the same time to each bot, and so flatter the slower one's ratio.
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

const SIGNING_SECRET = 'benchmark-signing-secret';
const ANSWER_TIMEOUT_MS = 60_000;
const VISIBLE = /^(?:chat\.|agents\.sessions\.setStatus$)/;

export interface Timing {
  ackMs: number;
  answerMs: number;
}

export type BenchSlack = Awaited<ReturnType<typeof startSlack>>;

export async function startSlack() {
  const waiting = new Map<string, { shows: string; resolve(): void }>();
  const watching = new Set<{ person: string; shows: string; resolve(at: number): void }>();
  // Idle connections are dropped before the bot would drop them, which could cut a request off.
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  let calls = 0;
  let serial = 0;
  const nextTs = (): string => `${Math.floor(Date.now() / 1000)}.${String(++serial).padStart(6, '0')}`;

  const server = createServer(async (incoming, response) => {
    const body = await readText(incoming);
    const args = new URLSearchParams(body.startsWith('{') ? JSON.parse(body) : body);
    const method = incoming.url?.slice('/api/'.length);
    calls += 1;
    const person = (args.get('channel') ?? args.get('channel_id') ?? args.get('user_id') ?? '').slice(1);
    const holds = (shows: string): boolean => [...args.values()].some((value) => value.includes(shows));
    const wait = waiting.get(person);
    if (wait && holds(wait.shows)) wait.resolve();
    for (const watch of watching) {
      if (watch.person !== person || !VISIBLE.test(method ?? '') || !holds(watch.shows)) continue;
      watching.delete(watch);
      watch.resolve(performance.now());
    }
    const answer =
      method === 'auth.test'
        ? { team_id: 'T1', user_id: 'UBOT', bot_id: 'B1' }
        : method === 'users.info'
          ? { user: { id: args.get('user'), name: 'sender', tz: 'America/New_York', locale: 'en-US' } }
          : { channel: args.get('channel'), ts: args.get('ts') ?? nextTs() };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ ok: true, ...answer }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  /** Sends one event from a person, and times its ack and the first call to them that holds `shows`. */
  async function deliver(botUrl: string, person: string, event: object, shows: string): Promise<Timing> {
    const body = JSON.stringify({ type: 'event_callback', team_id: 'T1', event_id: `Ev${++serial}`, event });
    const timestamp = Math.floor(Date.now() / 1000);
    const signature = createHmac('sha256', SIGNING_SECRET).update(`v0:${timestamp}:${body}`).digest('hex');
    const headers = {
      'content-type': 'application/json',
      'x-slack-request-timestamp': timestamp,
      'x-slack-signature': `v0=${signature}`,
    };
    const answered = Promise.withResolvers<number>();
    const giveUp = setTimeout(() => answered.reject(new Error(`No answer showed "${shows}".`)), ANSWER_TIMEOUT_MS);
    waiting.set(person, { shows, resolve: () => answered.resolve(performance.now()) });

    const began = performance.now();
    const [ack] = await once(request(botUrl, { method: 'POST', agent, headers }).end(body), 'response');
    const ackMs = performance.now() - began;
    ack.resume();
    if (ack.statusCode !== 200) answered.reject(new Error(`The event was answered with ${ack.statusCode}.`));
    const answerMs = (await answered.promise.finally(() => clearTimeout(giveUp))) - began;
    waiting.delete(person);
    return { ackMs, answerMs };
  }

  return {
    env: {
      SLACK_API_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/`,
      SLACK_BOT_TOKEN: 'xoxb-benchmark',
      SLACK_SIGNING_SECRET: SIGNING_SECRET,
    },
    calls: () => calls,
    /** When the next message or status that holds `shows` reaches the person. */
    nextCallTo: (person: string, shows: string): Promise<number> =>
      new Promise((resolve) => watching.add({ person, shows, resolve })),
    say(botUrl: string, person: string, text: string, shows: string): Promise<Timing> {
      const event = {
        type: 'message',
        channel_type: 'im',
        channel: `D${person}`,
        user: `U${person}`,
        text,
        ts: nextTs(),
      };
      return deliver(botUrl, person, event, shows);
    },
    openHome: (botUrl: string, person: string, shows: string): Promise<Timing> =>
      deliver(botUrl, person, { type: 'app_home_opened', tab: 'home', user: `U${person}` }, shows),
    close(): void {
      agent.destroy();
      server.close();
      server.closeAllConnections();
    },
  };
}
