import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { defineWorkflow, type StepContext } from '../../../src/index.ts';
import { type Bot, startBot, type Teammate, until } from '../../support/bot.ts';
import { type TicketCall, ticketServer } from '../../support/tickets.ts';

export let bot: Bot;
export let person: Teammate;
export let calls: TicketCall[];
export let ran: string[];
/** What the middle step of `three` does, and what the ticket system does after each call. */
export const script = {} as { middle(task: StepContext): unknown; afterCall(call: TicketCall): unknown };

const flow = (name: string, states: object, version = 1) =>
  defineWorkflow({
    name,
    version,
    title: `The ${name}`,
    trigger: new RegExp(`^run ${name}$`),
    start: Object.keys(states)[0],
    states,
  });

const three = (name: string, options = {}, version = 1) =>
  flow(
    name,
    {
      first: {
        label: 'First',
        async run(task) {
          ran.push('first');
          await task.call('tickets.open', { title: 'one' }, { label: 'Open ticket one' });
          return { next: 'second', data: null };
        },
      },
      second: {
        label: 'Second',
        ...options,
        async run(task) {
          ran.push('second');
          return { next: 'third', data: (await script.middle(task)) ?? 'All done' };
        },
      },
      third: { label: 'Third', run: (_task, text) => ({ done: text }) },
    },
    version,
  );

const loop = flow('loop', {
  count: {
    label: 'Count',
    run: (_task, { n = 1 }) => (n < 80 ? { next: 'count', data: { n: n + 1 } } : { done: `Counted ${n}` }),
  },
});
const nap = flow('nap', {
  settle: {
    label: 'Settle',
    run: (task) => ({ next: 'wake', data: null, at: new Date(task.now.getTime() + 3600_000) }),
  },
  wake: { label: 'Wake', run: async (task) => ({ done: (await task.call('tickets.open', { title: 'late' })).text }) },
});
export const parts = (version = 1) => ({
  cardAfterMs: 300,
  workflows: [
    three('three', {}, version),
    three('patient', { retry: { attempts: 3, seconds: 0.01 } }),
    three('unhurried', { retry: { attempts: 3, seconds: 50 } }),
    three('hasty', { timeoutSeconds: 0.05 }),
    loop,
    nap,
  ],
  servers: [
    {
      ...ticketServer((call) => {
        calls.push(call);
        return script.afterCall(call);
      }),
      timeoutSeconds: 1,
    },
  ],
});

export const titles = () => calls.map(({ tool, args }) => `${tool} ${args.title}`);
export const sees = (pattern: RegExp) =>
  until(() => person.sees().find(({ shows }) => pattern.test(shows)), `${pattern}`);
export const say = (text: string) => bot.slack.say({ user: person.id, channel: person.dm, text });
export const later = (ms: number) => new Date(bot.clock.now().getTime() + ms).toISOString();
export const HOUR = 3600_000;

/** One bot for the file, and for each test a new person and a clean script. */
export function useEngine(): void {
  beforeAll(async () => {
    bot = await startBot(parts());
  });
  afterAll(() => bot.close());
  beforeEach(() => {
    person = bot.newPerson();
    [calls, ran] = [[], []];
    script.middle = () => {};
    script.afterCall = () => {};
  });
}
