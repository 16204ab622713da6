// The people, config and servers that fixtures are made with, from 0.2.0 on. Stored work names them, so only add to them.
import { defineWorkflow } from '../../../../src/core/tasks/define-workflow.ts';
import { textView } from '../../../../src/core/types/view.ts';
import { SealingKey } from '../../../../src/lib/sealing-key.ts';
import { buttonLabels, everything, TEAM, type Teammate, until } from '../../../support/bot.ts';
import { authorizationServer } from '../../tools/fixtures/authorization-server.ts';
import { startStateless } from '../../tools/fixtures/stateless.ts';
import { PERSON, type ReleaseBot, type Setup } from '../release-bot.ts';

export const ANN = 'U0ANN';
export const BOB = 'U0BOB';
export const CY = 'U0CY';
export const DEE = 'U0DEE';

export const KEY = { ERRAND_ENCRYPTION_KEY: 'the-key-of-the-release-fixtures-and-of-nothing-else' };
const HOOK_TOKEN = 'the-token-of-the-release-fixtures';

/** Errand stores only their hashes. They lie sealed beside the fixture, so that no scanner takes them for a leak. */
export interface HandedOut {
  calendarPath: string;
  apiToken: string;
}
export const HANDED_OUT = 'handed-out.sealed';
export const sealingKey = new SealingKey(KEY.ERRAND_ENCRYPTION_KEY);

/** Long enough to be stored in parts. */
export const LONG_FILE = 'A line of the log.\n'.repeat(11_000);

const sendLog = defineWorkflow({
  name: 'send-log',
  version: 1,
  title: 'Send the log',
  trigger: /^send the log$/,
  run(task) {
    task.post(textView('The log'), { name: 'log.txt', base64: btoa(LONG_FILE) });
    return 'On its way.';
  },
});

const ticket = (tool: string, title: string) => ({ tool: `tickets.${tool}`, args: { title: `${title} {node}` } });

const CONFIG = {
  admins: [PERSON],
  requestsPerMinute: 1000,
  runbooks: {
    patch: {
      say: 'patch {node} in {env}',
      title: 'Patch {node} in {env}',
      lock: '{env}',
      approvals: [{ when: { env: 'prod' }, by: [BOB, CY], count: 2, secondPerson: true }],
      steps: [
        { name: 'Drain', ...ticket('open', 'drain'), undo: ticket('close', 'undrain') },
        { name: 'Check', ...ticket('find', 'check') },
      ],
    },
    soak: {
      say: 'soak {node}',
      title: 'Soak {node}',
      lock: 'canary',
      steps: [
        { name: 'Ship', ...ticket('open', 'ship') },
        { wait: '5h' },
        { name: 'Check', ...ticket('find', 'check') },
      ],
    },
  },
  webhooks: {
    alerts: {
      format: 'alertmanager',
      token: HOOK_TOKEN,
      channel: TEAM,
      offer: { patch: { node: '{labels.instance}', env: 'edge' } },
    },
    ci: { format: 'json', token: HOOK_TOKEN, channel: TEAM },
  },
};

export function workplace(more: object = {}): Setup {
  return { config: { ...CONFIG, ...more }, workflows: [sendLog] };
}

/** A login is bound to its server's address, so the port is fixed. It is below those that systems hand out. */
const DESK_PORT = 24_817;

/** A remote MCP server where each person signs in. */
export async function startDesk() {
  const authority = authorizationServer();
  const start = () =>
    startStateless({
      port: DESK_PORT,
      guard(request, response, base) {
        // The tokens that it gave out while the fixture was made are not kept.
        const token = /^Bearer ([\da-f-]{36})$/.exec(request.headers.authorization ?? '')?.[1];
        if (token) authority.access.add(token);
        return authority.guard(request, response, base);
      },
    }).catch((error) => {
      // Another run of the tests may have it for a moment.
      if (error.code !== 'EADDRINUSE') throw error;
    });
  const remote = await until(start, `port ${DESK_PORT} to be free`);
  const config = { mcpServers: { desk: { url: remote.url, oauth: { perPerson: true } } } };
  return { authority, config, close: remote.close };
}

/** The latest message that has both the button and the words. */
export function offering(person: Teammate, label: string, words = '') {
  const message = person.sees().findLast((one) => buttonLabels(one).includes(label) && one.shows.includes(words));
  if (!message) throw new Error(`No message offers ${label} for "${words}":\n${everything(person.sees())}`);
  return message;
}

/** Gives all that the person is shown after the click. */
export async function presses(person: Teammate, label: string, words = ''): Promise<string> {
  return everything(await person.answersTo(() => person.clicks(offering(person, label, words), label)));
}

export async function signsIn(person: Teammate): Promise<string> {
  await presses(person, 'Sign in');
  const links = JSON.stringify(person.sees({ channel: person.dm })).match(/http:[^"<>|]+\/start\/[\da-f]+/g);
  const begun = await fetch(links.at(-1), { method: 'POST', redirect: 'manual' });
  const granted = await fetch(begun.headers.get('location'), { redirect: 'manual' });
  const headers = { cookie: begun.headers.get('set-cookie').split(';')[0] };
  return everything(await person.answersTo(() => fetch(granted.headers.get('location'), { headers })));
}

async function deliver(bot: ReleaseBot, hook: string, body: object, more = {}): Promise<string> {
  const headers = { authorization: `Bearer ${HOOK_TOKEN}`, ...more };
  const response = await fetch(`${bot.url}/hooks/${hook}`, { method: 'POST', headers, body: JSON.stringify(body) });
  await bot.idle();
  return ((await response.json()) as { status: string }).status;
}

export function reportBuild(bot: ReleaseBot): Promise<string> {
  return deliver(bot, 'ci', { title: 'Build 41 passed' }, { 'idempotency-key': 'build-41' });
}

export function reportAlert(bot: ReleaseBot, status: 'firing' | 'resolved'): Promise<string> {
  const groupLabels = { alertname: 'DiskFull' };
  const labels = { ...groupLabels, instance: 'web-9' };
  const alerts = [{ status, labels, annotations: {}, startsAt: '2026-10-19T11:00:00Z', fingerprint: 'web-9' }];
  return deliver(bot, 'alerts', { groupKey: '{}:{alertname="DiskFull"}', groupLabels, alerts });
}
