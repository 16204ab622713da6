import { createHmac } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { type Bot, TEAM } from '../../support/bot.ts';
import { ADMIN, ANN, BOB, CY, createScripts, GUEST, startTeam, threadOf } from '../runbooks/support.ts';

const scripts = createScripts();
const webhooks = {
  alerts: {
    format: 'alertmanager',
    token: 'alert-token',
    channel: TEAM,
    offer: { patch: { node: '{labels.instance}', env: 'prod' } },
  },
  ci: { format: 'json', token: 'ci-token', channel: TEAM, run: { patch: { node: '{node}', env: '{env}' } } },
  notes: { format: 'json', token: 'ci-token', channel: TEAM },
  repo: { format: 'github', secret: 'repo-secret', channel: TEAM },
};

let bot: Bot;
let seen = 0;
beforeAll(async () => {
  bot = await startTeam(scripts, { webhooks });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});
beforeEach(async () => {
  scripts.reset();
  // Past the minute in which messages count towards a storm, and past any storm.
  await bot.travelTo(new Date(bot.clock.now().getTime() + 600_000).toISOString());
  seen = all().length;
});

const all = () => bot.person(ADMIN).sees({ channel: TEAM });
const fresh = async () => {
  await bot.idle();
  return all().slice(seen);
};
const stored = async () => (await bot.db.selectFrom('webhookReceipts').select('id').execute()).length;

function post(hook: string, body: unknown, headers = {}) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const token = { authorization: `Bearer ${webhooks[hook]?.token}` };
  const signed = { 'x-hub-signature-256': `sha256=${createHmac('sha256', 'repo-secret').update(text).digest('hex')}` };
  return fetch(`${bot.url}/hooks/${hook}`, {
    method: 'POST',
    body: text,
    headers: { ...(hook === 'repo' ? signed : token), ...headers },
  });
}

const group = (
  alertname: string,
  statuses: Record<string, string>,
  annotations = {},
  startsAt = '2026-10-19T11:00:00Z',
) => ({
  groupKey: `{}:{alertname="${alertname}"}`,
  groupLabels: { alertname },
  alerts: Object.entries(statuses).map(([instance, status]) => ({
    status,
    labels: { alertname, instance },
    annotations,
    startsAt,
    fingerprint: instance,
  })),
});

test('an alert group is one thread that follows its state, however it is repeated', async () => {
  const firing = group('DiskFull', { web1: 'firing' }, { summary: 'The disk is 97% full' });
  await Promise.all([post('alerts', firing), post('alerts', firing)]);
  expect((await fresh()).map(({ shows }) => shows)).toEqual([
    expect.stringMatching(/Firing: DiskFull\nThe disk is 97% full · instance=web1/),
  ]);

  await post('alerts', group('DiskFull', { web1: 'firing', web2: 'firing' }));
  expect((await fresh()).map(buttonLabels)).toEqual([['Patch web1 in prod', 'Patch web2 in prod']]);
  expect((await bot.person(CY).runs('/errand alerts')).shows).toContain('DiskFull');
  await bot.restart();
  await post('alerts', group('DiskFull', { web1: 'resolved', web2: 'resolved' }));
  expect(await (await post('alerts', firing)).json()).toEqual({ status: 'repeat' });
  const [first, reply, ...more] = await fresh();
  expect([first?.shows, reply?.shows]).toEqual([
    expect.stringContaining('Resolved: DiskFull'),
    expect.stringContaining('Resolved'),
  ]);
  expect([buttonLabels(first), reply?.thread_ts, more]).toEqual([[], first?.ts, []]);

  await post('alerts', group('DiskFull', { web1: 'firing' }, {}, '2026-10-19T12:30:00Z'));
  expect((await fresh()).map(({ shows, thread_ts, ts }) => [shows.includes('Firing'), thread_ts ?? ts])).toEqual([
    [true, first?.ts],
    [false, first?.ts],
    [true, first?.ts],
  ]);
});

test('its button starts one run in its thread, with that run’s approvals', async () => {
  await post('alerts', group('Kernel', { web1: 'firing' }));
  const [alert] = await fresh();
  await bot.person(CY).clicks(alert, 'Patch web1 in prod');
  expect((await bot.person(ADMIN).clicks(alert, 'Patch web1 in prod')).shows).toContain('@cy has started that already');
  const thread = threadOf(bot, alert.ts);
  for (const user of [ANN, BOB]) await thread.press(user, 'Approve');
  expect(scripts.calls()).toEqual(['drain web1', 'reboot web1', 'health web1']);
});

test('a body’s text pings nobody, and reaches no command unchecked', async () => {
  const loud = '<!channel> <@U0ANN> <!subteam^S0SRE> @here';
  await post('alerts', group(loud, { '$(touch x); <!here>': 'firing' }, { summary: loud }));
  await post('notes', { text: loud, who: loud });
  await post('ci', { node: '--force', env: 'staging' });
  await post('ci', { node: 'web1', env: '<!channel>' });
  const messages = await fresh();
  expect(messages).toHaveLength(4);
  const sent = JSON.stringify(
    messages.map(({ text, blocks }) => [text, blocks.filter(({ type }) => type !== 'actions')]),
  );
  expect(sent).not.toMatch(/<!|<@|"broadcast"|"usergroup"|"type":"user"/);
  expect(messages.filter(({ shows }) => shows.includes('cannot be'))).toHaveLength(2);
  expect(
    (
      await bot.person(CY).clicks(
        messages.find((one) => buttonLabels(one).length > 0),
        buttonLabels(messages.find((one) => buttonLabels(one).length > 0))[0],
      )
    ).shows,
  ).toContain('node cannot be');
  expect(scripts.calls()).toEqual([]);
});

test('a machine’s run is approved by the channel, and is started once', async () => {
  const send = (body: object) => post('ci', body, { 'idempotency-key': 'build-7' });
  const statuses = [
    await send({ node: 'web1', env: 'staging' }),
    await send({ env: 'staging', node: 'web1' }),
    await send({ node: 'web2', env: 'staging' }),
  ];
  expect(statuses.map(({ status }) => status)).toEqual([200, 200, 409]);
  const [card, ...others] = await fresh();
  expect([card?.shows, others]).toEqual([expect.stringContaining('Patch web1 in staging?'), []]);
  expect((await bot.person(GUEST).clicks(card, 'Approve')).shows).toMatch(/approvers can decide/);
  await bot.person(CY).clicks(card, 'Approve');
  expect(scripts.calls()).toHaveLength(3);
  expect(scripts.read('env-drain')).toMatch(/^service:ci-webhook U0CY /);
});

test('a machine’s run that needs two people names the machine', async () => {
  await post('ci', { node: 'web1', env: 'prod' });
  const [card] = await fresh();
  expect(
    bot
      .person(ANN)
      .sees()
      .findLast(({ channel }) => channel !== TEAM)?.shows,
  ).toContain('@ci-webhook needs your approval: Patch web1 in prod');
  await threadOf(bot, card.ts).press(ANN, 'Approve');
  await bot.person(BOB).fillsIn('Reject', { reason: 'Too late in the day' });
  expect((await fresh())[0]?.shows).toContain('Rejected by @bob: Too late in the day');
  expect(
    await bot.db
      .selectFrom('outbox')
      .select('id')
      .where('undeliveredAt', 'is not', null)
      .where('error', '<>', 'called_off')
      .execute(),
  ).toEqual([]);
});

test('GitHub’s events are told once each, and a pull request is one thread', async () => {
  const repository = { full_name: 'acme/api' };
  const send = (event: string, id: string, body: object) =>
    post(
      'repo',
      { repository, sender: { login: 'octocat' }, ...body },
      { 'x-github-event': event, 'x-github-delivery': id },
    );
  const pull = (merged: boolean, updated_at: string) => ({
    number: 7,
    title: 'Faster start',
    merged,
    updated_at,
    html_url: 'https://github.example/acme/api/pull/7',
  });
  expect(await (await send('ping', 'p', { zen: 'Keep it simple' })).json()).toEqual({ status: 'ignored' });
  for (const id of ['a', 'a'])
    await send('push', id, {
      ref: 'refs/heads/main',
      commits: [{ id: 'abcdef0123', message: 'Fix the build\n\nBecause.' }],
    });
  await send('pull_request', 'b', { action: 'opened', pull_request: pull(false, '2026-10-19T10:00:00Z') });
  await bot.idle();
  await send('pull_request', 'c', { action: 'closed', pull_request: pull(true, '2026-10-19T11:00:00Z') });
  await send('pull_request', 'd', { action: 'edited', pull_request: pull(false, '2026-10-19T10:30:00Z') });
  const form = `payload=${encodeURIComponent(JSON.stringify({ repository, action: 'created' }))}`;
  await post('repo', form, { 'x-github-event': 'star', 'x-github-delivery': 'e' });
  expect((await fresh()).map(({ shows }) => shows.replace(/\nSource.*/, '')).sort()).toEqual([
    'acme/api star created',
    'acme/api: octocat pushed 1 commit to main\nabcdef0 Fix the build',
    'acme/api: pull request #7 Faster start\nmerged · by octocat',
    'merged · by octocat',
  ]);
});

test.each([
  ['alerts', group('A', { a: 'firing' }), { authorization: 'Bearer wrong' }, 401, 'token'],
  ['alerts', group('A', { a: 'firing' }), { authorization: '' }, 401, 'token'],
  [
    'repo',
    {},
    { 'x-hub-signature-256': 'sha256=00', 'x-github-event': 'push', 'x-github-delivery': 'z' },
    401,
    'signature',
  ],
  ['nope', {}, {}, 404, 'no webhook'],
  ['constructor', {}, {}, 404, 'no webhook'],
  ['alerts', '{"alerts": [', {}, 400, 'not JSON'],
  ['alerts', { alerts: [{ status: 'burning' }] }, {}, 400, 'alerts.0.status'],
  ['repo', {}, {}, 400, 'X-GitHub-Event'],
  ['ci', [1], {}, 400, 'JSON object'],
  ['ci', { env: 'staging' }, {}, 400, 'lacks "node"'],
  ['notes', `{"a":${'['.repeat(200_000)}${']'.repeat(200_000)}}`, {}, 400, 'deep'],
  ['notes', { text: 'x'.repeat(2_100_000) }, {}, 413, '2 MB'],
])('a bad request to %s is refused, and nothing is stored: %#', async (hook, body, headers, status, cause) => {
  const before = await stored();
  const response = await post(hook, body, headers);
  expect([response.status, (await response.json()).message]).toEqual([status, expect.stringContaining(cause)]);
  expect([await stored(), await fresh()]).toEqual([before, []]);
});

test('a storm is folded into one message, whose list has every alert with its button', async () => {
  const storm = (status: string) =>
    Promise.all(
      Array.from({ length: 60 }, (_one, n) =>
        post('alerts', { ...group('NodeDown', { [`n${n}`]: status }), groupKey: `node ${n}` }),
      ),
    );
  expect(new Set((await storm('firing')).map(({ status }) => status))).toEqual(new Set([200]));
  const messages = await fresh();
  expect(messages).toHaveLength(11);
  const folded = messages.find(({ shows }) => shows.includes('more from'));
  expect(folded?.shows).toContain('50 more from alerts: 50 firing, 0 resolved\n• NodeDown × 50');
  const list = await bot.person(CY).clicks(folded, 'Show');
  expect(buttonLabels(list).filter((label) => label.startsWith('Patch'))).toHaveLength(15);
  await storm('resolved');
  expect((await fresh()).find(({ ts }) => ts === folded?.ts)?.shows).toContain('0 firing, 50 resolved');
});

test.each([
  [{ a: { format: 'json', channel: TEAM } }, 'needs a token'],
  [{ a: { ...webhooks.ci, run: { pach: {} } } }, 'webhooks.a.run.pach: there is no such runbook'],
  [{ a: { ...webhooks.ci, run: { patch: { node: 'a' } } } }, 'it lacks env'],
])('the webhook %j stops the start', async (given, cause) => {
  await expect(startTeam(scripts, { webhooks: given })).rejects.toThrow(cause);
});

test('an alert that lapsed, and fires again with its old start, is firing again', async () => {
  for (const status of ['firing', 'resolved']) await post('alerts', group('Lapse', { web1: status }));
  await bot.travelTo(new Date(bot.clock.now().getTime() + 300_000).toISOString());
  const again = async (status: string) =>
    (await (await post('alerts', group('Lapse', { web1: status }))).json()).status;
  expect([await again('firing'), await again('firing')]).toEqual(['saved', 'repeat']);
  expect((await fresh())[0]?.shows).toContain('Firing: Lapse');
  expect(await again('resolved')).toBe('saved');
});

test('within one second, a workflow’s end is not replaced by its start', async () => {
  for (const [status, conclusion] of [
    ['completed', 'failure'],
    ['in_progress', null],
  ]) {
    const workflow_run = { id: 9, name: 'CI', status, conclusion, updated_at: '2026-10-19T12:00:00Z' };
    await post('repo', { workflow_run }, { 'x-github-event': 'workflow_run', 'x-github-delivery': status });
  }
  expect((await fresh()).map(({ shows }) => shows)).toEqual([expect.stringContaining('failure')]);
});

test('a message that its channel refuses is reported with that cause', async () => {
  bot.slack.fail({ method: 'chat.postMessage', kind: 'error', error: 'is_archived' });
  await post('notes', { text: 'Lost?' });
  await bot.idle();
  expect((await bot.person(ADMIN).runs('/errand status')).shows).toMatch(/#(?:team|C0TEAM).*is_archived/);
});
