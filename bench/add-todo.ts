import { assertAllStored, type Contender, SENDERS, send } from './load.ts';
import type { BenchSlack } from './slack.ts';
import { median, percentile, printTable } from './statistics.ts';

const ROUNDS = 3;
const WARM_UP = 1000;
const ALONE = 150;
const TOGETHER = 1000;

const MEASURES = {
  answer: 'answer, median, one sender (ms)',
  perSecond: `tasks a second, ${SENDERS} senders`,
  ack: `ack, median, ${SENDERS} senders (ms)`,
  ackP99: `ack, p99, ${SENDERS} senders (ms)`,
  calls: 'Slack calls a task',
  memory: 'memory after load (MB)',
};
type Round = Record<keyof typeof MEASURES, number>;

const TARGETS: Record<string, Partial<Record<keyof Round, string>>> = {
  floor: {
    answer: 'at most 5×',
    perSecond: 'at least 0.28×',
    ack: 'at most 2×',
    ackP99: 'under 1,000 ms',
    calls: 'at most 2',
    memory: 'at most 0.98×',
  },
  eve: { answer: 'at most 0.33×', perSecond: 'at least 6×', memory: 'under 0.5×' },
  Errand: {
    answer: 'at most 1.3×',
    perSecond: 'at least 0.77×',
    ack: 'at most 1.3×',
    ackP99: 'at most 1.3×',
    calls: 'at most 2',
    memory: 'at most 1.3×',
  },
};

async function round(slack: BenchSlack, contender: Contender): Promise<Round> {
  const callsBefore = slack.calls();
  const alone = await send(slack, contender, ALONE, 1);
  const calls = (slack.calls() - callsBefore) / alone.length;
  const began = performance.now();
  const acks = (await send(slack, contender, TOGETHER, SENDERS)).map(({ ackMs }) => ackMs);
  return {
    perSecond: acks.length / ((performance.now() - began) / 1000),
    answer: median(alone.map(({ answerMs }) => answerMs)),
    ack: median(acks),
    ackP99: percentile(acks, 0.99),
    calls,
    memory: contender.bot.memoryMb(),
  };
}

/** Prints a table for each pair, the second beside the first. The bots take turns, so that other load falls on all. */
export async function benchAddTodo(slack: BenchSlack, pairs: [Contender, Contender][]): Promise<void> {
  const rounds = new Map<Contender, Round[]>(pairs.flat().map((contender) => [contender, []]));
  for (const contender of rounds.keys()) await send(slack, contender, WARM_UP, SENDERS);
  for (let count = 1; count <= ROUNDS; count++) {
    console.error(`Adding to-dos, round ${count} of ${ROUNDS}…`);
    for (const [contender, results] of rounds) results.push(await round(slack, contender));
  }
  for (const contender of rounds.keys()) await assertAllStored(contender);

  for (const pair of pairs) {
    const lines = (Object.keys(MEASURES) as (keyof Round)[]).map((measure) => {
      const [base = 0, ours = 0] = pair.map((each) => median(rounds.get(each)?.map((result) => result[measure]) ?? []));
      const target = TARGETS[pair[0].name]?.[measure] ?? '';
      return [MEASURES[measure], base.toFixed(1), ours.toFixed(1), `${(ours / base).toFixed(2)}×`, target];
    });
    printTable([['', ...pair.map(({ name }) => name), 'ratio', 'target'], ...lines]);
  }
}
