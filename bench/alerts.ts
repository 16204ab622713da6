import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Contender, send } from './load.ts';
import { RUNBOOK_CONFIG } from './runbook.ts';
import type { BenchSlack } from './slack.ts';
import { median, percentile, printTable } from './statistics.ts';

const ALERTS = 1000;
const STORM_MS = 10_000;
const ROUNDS = 3;
const WARM_UP = 500;
const TALK_PAUSE_MS = 100;
/** Until a storm's last edits have gone out. */
const AFTERMATH_MS = 4000;
const TOKEN = 'benchmark-token';

export const ALERTS_CONFIG = {
  ...RUNBOOK_CONFIG,
  webhooks: {
    alerts: { format: 'alertmanager', token: TOKEN, channel: 'C0OPS', offer: { long: { run: '{labels.instance}' } } },
  },
};

// Idle connections are dropped before the bot would drop them, which could cut a request off.
const agent = new Agent({ keepAlive: true, timeout: 2000 });

/** Each alert is a group and a request of its own, which costs more than many in one group. */
async function postAlert({ bot }: Contender, number: number, expected: 'saved' | 'repeat'): Promise<void> {
  const labels = { alertname: 'NodeDown', instance: `node-${number}`, severity: 'page' };
  const annotations = { summary: `${labels.instance} has not answered for five minutes` };
  const body = JSON.stringify({
    groupKey: `{}:{instance="${labels.instance}"}`,
    groupLabels: { instance: labels.instance },
    commonLabels: labels,
    alerts: [{ status: 'firing', labels, annotations, startsAt: '2026-10-19T11:00:00Z', fingerprint: `${number}` }],
  });
  const options = { method: 'POST', agent, headers: { authorization: `Bearer ${TOKEN}` } };
  const [response] = await once(request(new URL('/hooks/alerts', bot.url), options).end(body), 'response');
  const answer = await readText(response);
  if (response.statusCode !== 200 || JSON.parse(answer).status !== expected)
    throw new Error(`Alert ${number} should be "${expected}", and was answered with ${response.statusCode} ${answer}.`);
}

/** Each ack is timed from when its alert was due, so a slow bot cannot slow the storm and hide its own delay. */
function storm(errand: Contender, first: number): Promise<number[]> {
  const began = performance.now();
  const acks = Array.from({ length: ALERTS }, async (_, index) => {
    const due = began + (index * STORM_MS) / ALERTS;
    await sleep(Math.max(0, due - performance.now()));
    const from = Math.min(due, performance.now());
    await postAlert(errand, first + index, 'saved');
    return performance.now() - from;
  });
  return Promise.all(acks);
}

async function talk(slack: BenchSlack, errand: Contender): Promise<number[]> {
  const answers: number[] = [];
  for (const began = performance.now(); performance.now() - began < STORM_MS; await sleep(TALK_PAUSE_MS))
    answers.push(...(await send(slack, errand, 1, 1)).map(({ answerMs }) => answerMs));
  return answers;
}

/** Quiet spells and storms take turns, while people add to-dos one after another. */
export async function benchAlerts(slack: BenchSlack, start: () => Promise<Contender>): Promise<void> {
  const errand = await start();
  await send(slack, errand, WARM_UP, 10);
  const rounds: { usual: number[]; meanwhile: number[]; acks: number[] }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    console.error(`Sending alerts, ${errand.name}, round ${round + 1} of ${ROUNDS}…`);
    await sleep(AFTERMATH_MS);
    const usual = await talk(slack, errand);
    const [acks, meanwhile] = await Promise.all([storm(errand, round * ALERTS), talk(slack, errand)]);
    rounds.push({ usual, meanwhile, acks });
  }

  // A new process can know an alert for a repeat only from the database.
  await errand.bot.stop('SIGKILL');
  const restarted = await start();
  for (let first = 0; first < ROUNDS * ALERTS; first += 50)
    await Promise.all(Array.from({ length: 50 }, (_, index) => postAlert(restarted, first + index, 'repeat')));
  agent.destroy();

  const row = (name: string, figure: (round: (typeof rounds)[number]) => number, target = ''): string[] => [
    name,
    ...rounds.map((round) => figure(round).toFixed(2)),
    target,
  ];
  printTable([
    [`1,000 alerts in 10 s, all saved, ${errand.name}`, ...rounds.map((_, index) => `round ${index + 1}`), 'target'],
    row('ack, median (ms)', ({ acks }) => median(acks)),
    row('ack, p99 (ms)', ({ acks }) => percentile(acks, 0.99), 'under 1,000'),
    row('answer before, median (ms)', ({ usual }) => median(usual)),
    row('answer meanwhile, median (ms)', ({ meanwhile }) => median(meanwhile)),
    row('ratio of the medians', ({ usual, meanwhile }) => median(meanwhile) / median(usual), 'at most 2'),
    row('answer before, p95 (ms)', ({ usual }) => percentile(usual, 0.95)),
    row('answer meanwhile, p95 (ms)', ({ meanwhile }) => percentile(meanwhile, 0.95)),
  ]);
}
