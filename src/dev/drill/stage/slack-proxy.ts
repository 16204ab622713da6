import { request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { documentedErrors } from '../../sandbox/index.ts';
import type { Order, Point, Witness } from '../point.ts';
import { type Loopback, serveHttp } from './loopback.ts';

/** Longer than Errand takes to look for a message and send it again. */
const LATE_MS = 1500;
/** What a channel, a person or a workspace's settings can make Slack say for good, by method. */
const FINAL_REFUSALS: Record<string, string> = {
  'chat.postMessage': 'restricted_action',
  'chat.update': 'is_archived',
  'chat.delete': 'cant_delete_message',
  'files.completeUploadExternal': 'posting_to_channel_denied',
};
/** Errors that any method can give, and that pass by themselves or when an admin acts. */
const PASSING_REFUSALS = [...documentedErrors(''), 'rate_limited', 'message_limit_exceeded'].filter(
  // Slack sends this one with a 429, which is a fault of its own.
  (error) => error !== 'ratelimited',
);

export interface SlackProxy extends Loopback {
  /** While it is set, every call is refused, with one error after another. */
  refusing: boolean;
}

export interface Cast {
  /** Whose DM or id this is. */
  personOf(channelOrUser: string): string | undefined;
  /** Whose own word is in this text. */
  authorOf(text: string): string | undefined;
}

/** Stands before the sandbox's Web API, and makes each call about a person a pair of points. */
export async function startSlackProxy(sandboxUrl: string, witness: Witness, cast: Cast): Promise<SlackProxy> {
  /** Whose each message in a shared place is, by its `ts`: its withdrawal no longer holds their word. */
  const authors = new Map<string | null, string>();
  let refusals = 0;

  const listener = await serveHttp(async (request, response) => {
    const body = await buffer(request);
    const args = new URLSearchParams(String(body));
    const method = request.url?.split('/').at(-1) ?? '';
    const where = args.get('channel') ?? args.get('channel_id') ?? args.get('user') ?? args.get('users');
    const owner = cast.personOf(where ?? '');
    const person = owner ?? (where ? (authors.get(args.get('ts')) ?? cast.authorOf(String(body))) : undefined);
    const point = {
      kind: 'slack',
      name: owner ? method : `${method} in ${where}`,
      refusable: method in FINAL_REFUSALS && (!owner || method.startsWith('files.')),
    } as const;
    const reach = async (side: Point['side']): Promise<Order> =>
      person ? witness.reach({ ...point, person, side }) : 'go';

    const order = await reach('before');
    if (proxy.refusing) return refuse(response, PASSING_REFUSALS[refusals++ % PASSING_REFUSALS.length]);
    if (order === 'deny') return refuse(response, FINAL_REFUSALS[method]);
    if (order === 'refuse') return void response.writeHead(429, { 'retry-after': '1' }).end();
    if (order !== 'go') response.destroy();
    if (order === 'drop') return;
    if (order === 'late') await sleep(LATE_MS);
    const answer = await forward(sandboxUrl, request, body);
    const answered = await buffer(answer);
    if (answer.statusCode === 429) witness.toldToWait(Number(answer.headers['retry-after']) * 1000);
    if (person && !owner && method === 'chat.postMessage') authors.set(JSON.parse(String(answered)).ts, person);
    if ((await reach('after')) !== 'go') return void response.destroy();
    response.writeHead(answer.statusCode ?? 502, answer.headers).end(answered);
  });
  const proxy: SlackProxy = { ...listener, refusing: false };
  return proxy;
}

function refuse(response: ServerResponse, error: string | undefined): void {
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ ok: false, error }));
}

function forward(base: string, { url = '', method, headers }: IncomingMessage, body: Buffer): Promise<IncomingMessage> {
  const { hostname, port, host } = new URL(base);
  return new Promise((resolve, reject) => {
    httpRequest({ hostname, port, path: url, method, headers: { ...headers, host } }, resolve)
      .on('error', reject)
      .end(body);
  });
}
