import type { AddressInfo } from 'node:net';
import { afterEach } from '@jest/globals';
import { App, type Logger, LogLevel, type types } from '@slack/bolt';
import { WebClient } from '@slack/web-api';
import { type Sandbox, type SandboxOptions, startSandbox } from '../../../src/dev/sandbox/index.ts';

export const NEW_YORK = 'U0NEWYORK';
export const BERLIN = 'U0BERLIN';
export const GENERAL = 'C0GENERAL';
export const RANDOM = 'C0RANDOM';

const cleanups: (() => unknown)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

export function afterTest(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

const ignore = (): void => {};
const logger: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

export async function openSandbox(options?: SandboxOptions): Promise<{ sandbox: Sandbox; client: WebClient }> {
  const sandbox = await startSandbox({ limits: false, ...options });
  afterTest(() => sandbox.close());
  return { sandbox, client: clientOf(sandbox, sandbox.botToken) };
}

export function clientOf(sandbox: Sandbox, token: string | undefined): WebClient {
  const options = { slackApiUrl: sandbox.apiUrl, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true, logger };
  return new WebClient(token, options);
}

export interface Heard {
  event: Record<string, unknown>;
  eventId: string;
  retryNum: number;
}

/** A real Bolt app, connected to the sandbox, that notes each event it is handed. */
export async function connectBolt(sandbox: Sandbox, mode: 'socket' | 'http'): Promise<{ app: App; heard: Heard[] }> {
  const clientOptions = { slackApiUrl: sandbox.apiUrl };
  const app = new App({
    token: sandbox.botToken,
    logger,
    ignoreSelf: false,
    deferInitialization: true,
    clientOptions: { ...clientOptions, retryConfig: { retries: 0 } },
    ...(mode === 'socket'
      ? { socketMode: true, appToken: sandbox.appToken, installerOptions: { clientOptions } }
      : { signingSecret: sandbox.signingSecret, processBeforeResponse: true }),
  });
  const heard: Heard[] = [];
  app.event(/./, async ({ body, context }) => {
    heard.push({ event: { ...body.event }, eventId: body.event_id, retryNum: context.retryNum ?? 0 });
  });
  await app.init();
  const server = await app.start({ port: 0, host: '127.0.0.1' });
  afterTest(() => app.stop());
  if (mode === 'http')
    sandbox.deliverOverHttp(`http://127.0.0.1:${(server.address() as AddressInfo).port}/slack/events`);
  return { app, heard };
}

/** Waits for as long as the test may run. */
export async function until(condition: () => unknown): Promise<void> {
  let waiting = true;
  afterTest(() => {
    waiting = false;
  });
  while (waiting && !condition()) await new Promise((resolve) => setTimeout(resolve, 5));
}

export function plain(text: string): types.PlainTextElement {
  return { type: 'plain_text', text };
}

export function section(text: string, verbatim = true): types.SectionBlock {
  return { type: 'section', text: { type: 'mrkdwn', text, verbatim } };
}

export function button(label: string, value = label): types.Button {
  return { type: 'button', action_id: label, text: plain(label), value };
}

export function actions(...elements: types.ActionsBlockElement[]): types.ActionsBlock {
  return { type: 'actions', elements };
}

export function option(label: string): types.PlainTextOption {
  return { text: plain(label), value: label.toLowerCase() };
}

export function only<Item>(items: Item[]): Item {
  const [item] = items;
  if (item === undefined || items.length > 1) throw new Error(`Expected one item, found ${JSON.stringify(items)}.`);
  return item;
}

export function refusal(error: string): { data: { error: string } } {
  return { data: { error } };
}
