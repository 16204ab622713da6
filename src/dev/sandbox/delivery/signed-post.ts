import { createHmac } from 'node:crypto';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { APP } from '../identity.ts';
import { parseJson } from '../json.ts';
import { ACK_DEADLINE_MS, type Attempt, type Envelope } from './envelope.ts';

/** Delivers an envelope as Slack does to an app's request URL. */
export function signedPost(url: URL, envelope: Envelope, closing: AbortSignal): Promise<Attempt> {
  const body = bodyOf(envelope);
  return new Promise((resolve) => {
    const options = { method: 'POST', headers: headersOf(envelope, body), agent: false, signal: closing };
    const outgoing = request(url, options, (response) => {
      const status = response.statusCode ?? 0;
      const noRetry = response.headers['x-slack-no-retry'] === '1';
      text(response).then((answer) => {
        if (status < 200 || status > 299) settle({ acked: false, status, error: 'http_error', noRetry });
        else if (answer === '') settle({ acked: true, status });
        else settle({ acked: true, status, response: parseJson(answer) ?? { text: answer } });
      }, fail);
    });
    const deadline = setTimeout(() => settle({ acked: false, error: 'http_timeout' }), ACK_DEADLINE_MS);
    function settle(attempt: Attempt): void {
      clearTimeout(deadline);
      resolve(attempt);
      outgoing.destroy();
    }
    function fail(): void {
      settle({ acked: false, error: 'connection_failed' });
    }
    outgoing.on('error', fail).end(body);
  });
}

function bodyOf({ type, payload }: Envelope): string {
  if (type === 'events_api') return JSON.stringify(payload);
  const fields = type === 'interactive' ? { payload: JSON.stringify(payload) } : (payload as Record<string, string>);
  return new URLSearchParams(fields).toString();
}

function headersOf({ type, retry }: Envelope, body: string): Record<string, string> {
  // Bolt compares this with the real time, whatever clock the sandbox was given.
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', APP.signingSecret).update(`v0:${timestamp}:${body}`).digest('hex');
  return {
    'content-type': type === 'events_api' ? 'application/json' : 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': `v0=${signature}`,
    ...(retry && { 'x-slack-retry-num': String(retry.attempt), 'x-slack-retry-reason': retry.reason }),
  };
}
