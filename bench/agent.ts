import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InstantModel, Turn } from './instant-model.ts';
import type { Contender } from './load.ts';
import type { BenchSlack } from './slack.ts';
import { median, printTable } from './statistics.ts';
import type { Tokenizer } from './tokenizer.ts';

const STARTS = 3;
/** With the other requests of a start, this stays within the streams that Errand begins in a minute. */
const QUESTIONS = 10;
const SETTLE_MS = 3000;
const QUESTION = 'what is the difference between a mutex and a semaphore?';
const FIRST_WORDS = 'Here is what I know';
const JOB = 'what is holding up checkout, and who is on it?';
const JOB_CALLS: Turn[] = [
  { tool: 'find_tools', args: { query: 'search issue incident' } },
  { tool: 'use_tool', args: { name: 'tracker.search_issue', arguments: { query: 'checkout' } } },
  { tool: 'use_tool', args: { name: 'tracker.get_incident', arguments: { id: 7 } } },
];

export const AGENT_CONFIG = {
  mcpServers: { tracker: { command: process.execPath, args: [join(import.meta.dirname, 'many-tools-server.ts')] } },
};

interface Answered {
  signMs: number;
  wordsMs: number;
  prompts: string[];
}

export async function benchAgent(
  slack: BenchSlack,
  start: () => Promise<Contender>,
  model: InstantModel,
  tokenizers: Tokenizer[],
): Promise<void> {
  let people = 0;
  async function ask({ bot }: Contender, text: string, calls: Turn[] = []): Promise<Answered> {
    const person = `AGENT${++people}`;
    const sign = slack.nextCallTo(person, '');
    const words = slack.nextCallTo(person, FIRST_WORDS);
    // The model goes on only once its first words show, so a bot that does not stream gets no answer.
    const asked = model.will([...calls, { words: `${FIRST_WORDS} about it. `, rest: words }]);
    const began = performance.now();
    await slack.say(bot.url, person, text, 'That is all');
    return {
      signMs: (await sign) - began,
      wordsMs: (await words) - (asked.at(-1)?.answeredAt ?? Number.NaN),
      prompts: asked.map(({ prompt }) => prompt),
    };
  }

  const first: Answered[] = [];
  const later: Answered[] = [];
  const jobs: Answered[] = [];
  const startsMs: number[] = [];
  let name = '';
  while (first.length < STARTS) {
    const errand = await start();
    name = errand.name;
    startsMs.push(errand.bot.startMs);
    first.push(await ask(errand, QUESTION));
    await sleep(SETTLE_MS);
    for (let asked = 0; asked < QUESTIONS; asked++) later.push(await ask(errand, QUESTION));
    jobs.push(await ask(errand, JOB, JOB_CALLS));
    await errand.bot.stop();
  }

  const plain = later.at(-1)?.prompts[0] ?? '';
  const turns = jobs.at(-1)?.prompts ?? [];
  if (!plain.includes('tracker: ') || turns.at(-1)?.match(/Checkout times out/g)?.length !== 2)
    throw new Error('The agent did not have the tracker’s tools.');
  const times = (values: number[]): string => [median(values), Math.max(...values)].map(Math.round).join(', ');
  const shares = (of: (prompt: string, earlier: string) => number): string =>
    turns
      .slice(1)
      .map((prompt, turn) => `${(100 * of(prompt, turns[turn] ?? '')).toFixed(0)}%`)
      .join(', ');
  printTable([
    [`the agent, ${name}, load average ${loadavg()[0]?.toFixed(1)}`, '', 'target'],
    ['start to ready, median and worst (ms)', times(startsMs), ''],
    ['sign of life, median and worst (ms)', times(later.map(({ signMs }) => signMs)), 'under 500'],
    ['  first request of a start', times(first.map(({ signMs }) => signMs)), 'under 500'],
    ['first words, median and worst (ms)', times(later.map(({ wordsMs }) => wordsMs)), 'under 300'],
    ['  first request of a start', times(first.map(({ wordsMs }) => wordsMs)), 'under 300'],
    ...tokenizers.flatMap(({ name, count }) => [
      [`tokens of a plain question, ${name}`, String(count(plain)), 'under 2,500'],
      [
        '  of each later prompt, the prefix',
        shares((prompt, earlier) => count(sharedStart(prompt, earlier)) / count(prompt)),
        'at least 90%',
      ],
    ]),
    [
      'of each earlier prompt, kept as the prefix',
      shares((prompt, earlier) => sharedStart(prompt, earlier).length / earlier.length),
      '',
    ],
  ]);
}

function sharedStart(one: string, other: string): string {
  let end = 0;
  while (end < one.length && one[end] === other[end]) end++;
  return one.slice(0, end);
}
