import type { ServerResponse } from 'node:http';
import { type Args, decodeArguments } from '../api/arguments.ts';
import { callMethod } from '../api/methods.ts';
import { useResponseUrl } from '../api/responses.ts';
import type { Fault } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import type { Wire } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { bearerToken, type Exchange, readBody, sendJson } from './exchange.ts';

const MAX_RECORDED_CALLS = 10_000;

interface IncomingCall {
  method: string;
  args: Args;
  channel: unknown;
  perform(): Wire;
  /** The Web API refuses with 200; a response URL does not. */
  refusalStatus(error: string): number;
}

type Outcome = Wire & { ok: boolean; error?: string };

export async function serveMethod(exchange: Exchange, workspace: Workspace): Promise<void> {
  const { token: tokenInBody, ...args } = await readArguments(exchange);
  const token = bearerToken(exchange.request) ?? (typeof tokenInBody === 'string' ? tokenInBody : undefined);
  const call: IncomingCall = {
    method: exchange.name,
    args,
    channel: args.channel ?? args.channel_id,
    perform: () => callMethod(exchange.name, token, args, workspace),
    refusalStatus: () => 200,
  };
  const { scopes } = workspace.installation;
  if (scopes) exchange.response.setHeader('x-oauth-scopes', scopes.join());
  serve(call, exchange.response, workspace);
}

export async function serveResponseUrl(exchange: Exchange, workspace: Workspace): Promise<void> {
  const args = await readArguments(exchange);
  const call: IncomingCall = {
    method: 'response_url',
    args,
    channel: workspace.responseUrls.peek(exchange.name)?.channel,
    perform: () => {
      useResponseUrl(exchange.name, args, workspace);
      return {};
    },
    refusalStatus: (error) => (error.endsWith('_url') ? 404 : 400),
  };
  serve(call, exchange.response, workspace);
}

async function readArguments({ request, query }: Exchange): Promise<Args> {
  return decodeArguments(query, request.headers['content-type'] ?? '', String(await readBody(request)));
}

function serve(call: IncomingCall, response: ServerResponse, workspace: Workspace): void {
  const { faults, timers } = workspace;
  const carryOut = (): Outcome => record(call, attempt(call), workspace);
  const refuse = (error: string): Outcome => record(call, { ok: false, error }, workspace);
  const answer = (outcome: Outcome): void =>
    sendJson(response, outcome.error ? call.refusalStatus(outcome.error) : 200, outcome);

  const fault = overLimit(call, workspace) ?? faults.take(call.method, call.channel);
  switch (fault?.kind) {
    case undefined:
      answer(carryOut());
      break;
    case 'delay':
      timers.after(fault.ms, () => answer(carryOut()));
      break;
    case 'error':
      answer(refuse(fault.error));
      break;
    case 'rate_limit':
      sendJson(response.setHeader('retry-after', fault.retryAfter), 429, refuse('ratelimited'));
      break;
    case 'http_500':
      sendJson(response, 500, refuse('http_500'));
      break;
    case 'drop_request':
      refuse('request_dropped');
      response.socket?.resetAndDestroy();
      break;
    case 'drop_reply':
      carryOut();
      response.socket?.resetAndDestroy();
      break;
    case 'late':
      timers.after(fault.ms, carryOut);
      response.socket?.resetAndDestroy();
      break;
  }
}

function overLimit({ method, channel }: IncomingCall, { rateLimits }: Workspace): Fault | undefined {
  const retryAfter = rateLimits?.take(method, channel);
  return retryAfter ? { method, kind: 'rate_limit', retryAfter } : undefined;
}

function attempt(call: IncomingCall): Outcome {
  try {
    return { ok: true, ...call.perform() };
  } catch (error) {
    const { code, details, fields } =
      error instanceof SlackError ? error : new SlackError('internal_error', [String(error)]);
    return {
      ok: false,
      error: code,
      ...fields,
      ...(details.length > 0 && { response_metadata: { messages: details } }),
    };
  }
}

function record({ method, args }: IncomingCall, outcome: Outcome, { calls, store }: Workspace): Outcome {
  calls.push({ method, args, ok: outcome.ok, ...(outcome.error && { error: outcome.error }) });
  if (calls.length > MAX_RECORDED_CALLS) calls.shift();
  store.changed();
  return outcome;
}
