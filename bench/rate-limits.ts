// The sandbox plays Slack here, since it enforces Slack's published rate limits.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Sandbox, startSandbox, visibleText } from '../src/dev/sandbox/index.ts';
import { copyLists, copyRows } from './copies.ts';
import { query } from './postgres.ts';
import type { BotProcess } from './processes.ts';
import { median, printTable } from './statistics.ts';

const DIGESTS = 1000;
const NEWCOMERS = 300;
const ROUNDS = 30;
/** Beside the digests' 3 a second, this stays within the posts that Slack allows a workspace. */
const ROUND_MS = 3000;
const GIVE_UP_MS = 90_000;
const PROFILE = { tz: 'America/New_York', locale: 'en-US' };

type Launch = (slackEnv: Record<string, string>) => Promise<{ bot: BotProcess; databaseUrl: string }>;
/** Prepares a crowd, and returns what sets it off. */
type Crowd = (slack: Sandbox, url: string) => Promise<() => Promise<unknown>>;

/** The milliseconds until Errand's DM with this person shows `words`. */
async function shown(slack: Sandbox, user: string, words: RegExp): Promise<number> {
  const began = performance.now();
  const filter = { channel: slack.dmChannel(user), fromBot: true };
  const isShown = (): boolean => slack.messages(filter).some((message) => words.test(visibleText(message)));
  while (!isShown() && performance.now() - began < GIVE_UP_MS) await sleep(25);
  return performance.now() - began;
}

function says(slack: Sandbox, user: string, text: string): Promise<unknown> {
  return slack.say({ user, channel: slack.dmChannel(user), text });
}

function join(slack: Sandbox, prefix: string, count: number): string[] {
  const ids = Array.from({ length: count }, (_, at) => `${prefix}${at}`);
  for (const id of ids) slack.addPerson({ id, name: id.toLowerCase(), ...PROFILE });
  return ids;
}

const digests: Crowd = async (slack, url) => {
  join(slack, 'UDIG', 1);
  join(slack, 'UDIG0C', DIGESTS);
  await says(slack, 'UDIG0', 'add read the digest today');
  await shown(slack, 'UDIG0', /Added/);
  await query(url, `update people set direct_channel = null where id = 'UDIG0'`);
  await copyLists(url, 'UDIG0', DIGESTS, 1);
  // Each morning, everybody's profile is a day old.
  await query(url, `update people set refreshed_at = now() - interval '1 day'`);
  const changes = { id: 'gen_random_uuid()', key: 't.key || n', person: `'UDIG0C' || n % ${DIGESTS}`, due_at: 'now()' };
  return () => copyRows(url, { table: 'timers', where: `t.key like 'digest:%:UDIG0'`, times: DIGESTS, changes });
};

/** They come over three seconds, as after an announcement. */
function newcomers(arrive: (slack: Sandbox, user: string) => Promise<unknown>): Crowd {
  return async (slack) => {
    const ids = join(slack, 'UNEW', NEWCOMERS);
    slack.addChannel({ id: 'CNEW', name: 'new', members: ids, botIsMember: true });
    return () => Promise.all(ids.map((user, at) => sleep(at * 10).then(() => arrive(slack, user))));
  };
}

const CROWDS: Record<string, Crowd> = {
  '1,000 digests': digests,
  '300 newcomers, by /todo': newcomers((slack, user) =>
    slack.command({ user, channel: 'CNEW', command: '/todo', text: 'add say hello' }),
  ),
  '300 newcomers, by DM': newcomers((slack, user) => says(slack, user, 'add say hello')),
};

/** Two known people: one asks, and a reminder of the other falls due, every round. */
async function measure(slack: Sandbox, url: string, crowd: Crowd): Promise<string[]> {
  const [asker = '', ...sleepers] = join(slack, 'UKNOWN', ROUNDS + 1);
  for (const user of [asker, ...sleepers]) {
    await says(slack, user, 'remind me to stretch tomorrow at 10am');
    await shown(slack, user, /Added/);
  }
  const setOff = await crowd(slack, url);
  const callsBefore = slack.calls.length;
  const arriving = setOff();
  const rounds = sleepers.map(async (sleeper, round) => {
    await sleep(500 + round * ROUND_MS);
    await query(url, `update timers set due_at = now() where person = '${sleeper}' and key like 'remind:%'`);
    const waits = Promise.all([
      shown(slack, asker, new RegExp(`item ${round}x`)),
      shown(slack, sleeper, /⏰ Reminder/),
    ]);
    await says(slack, asker, `add item ${round}x`);
    return waits;
  });
  const times = await Promise.all(rounds);
  await arriving;
  const spread = (all: number[]): string => `${median(all).toFixed(0)} / ${Math.max(...all).toFixed(0)}`;
  const calls = slack.calls.slice(callsBefore);
  const count = (name: string): string => String(calls.filter(({ method }) => method === name).length);
  const served = calls.filter(({ ok, args }) => ok && /read the digest|say hello/.test(JSON.stringify(args))).length;
  return [
    spread(times.map(([ms]) => ms)),
    spread(times.map(([, ms]) => ms)),
    count('users.info'),
    count('users.list'),
    String(served),
  ];
}

export async function benchRateLimits(launch: Launch): Promise<void> {
  const rows = [
    ["under Slack's rate limits", 'answer (ms)', 'reminder (ms)', 'users.info', 'users.list', 'of the crowd served'],
  ];
  for (const [name, crowd] of Object.entries(CROWDS)) {
    console.error(`Talking beside ${name}…`);
    const slack = await startSandbox();
    const { botToken, appToken, apiUrl } = slack;
    const { bot, databaseUrl } = await launch({
      SLACK_BOT_TOKEN: botToken,
      SLACK_APP_TOKEN: appToken,
      SLACK_API_URL: apiUrl,
    });
    try {
      rows.push([name, ...(await measure(slack, databaseUrl, crowd))]);
    } finally {
      await bot.stop();
      await slack.close();
    }
  }
  printTable([...rows, ['median / worst; target', 'at most 2000', 'at most 2000', '', '', '']]);
}
