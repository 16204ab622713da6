// The real bot, with a workflow on an outside system. With DIE set, it kills itself straight after each write.
import { appendFileSync } from 'node:fs';
import { defineHook, defineWorkflow } from '../../src/index.ts';
import { startErrand } from '../../src/main.ts';
import { readSettings } from '../../src/wiring/config.ts';
import { ticketServer } from './tickets.ts';

const die = () => void (process.env.DIE && process.kill(process.pid, 'SIGKILL'));
const note = (line: string) => appendFileSync(process.env.JOURNAL, `${line}\n`);

const ticket = defineWorkflow({
  name: 'ticket',
  version: 1,
  title: 'Open a ticket',
  trigger: /^ticket (?<title>.+)/,
  start: 'prepare',
  states: {
    prepare: {
      label: 'Prepare',
      run(_task, data) {
        note('prepared');
        return { next: 'open', data };
      },
    },
    open: {
      label: 'Open',
      run: async (task, { title }) => ({ done: `Ticket ${(await task.call('tickets.open', { title })).outcome}` }),
    },
  },
});

const talk = defineWorkflow({
  name: 'talk',
  version: 1,
  title: 'Talk',
  trigger: /^talk$/,
  converses: true,
  run(task) {
    if (!process.env.DIE) return 'The whole answer';
    task.stream('The first words ');
    return new Promise(() => {});
  },
});

const tickets = ticketServer(({ args }) => {
  note(`opened ${args.title}`);
  die();
});
const afterAdding = defineHook({ name: 'die', tier: 'debug', on: 'afterTool', only: ['todos.add'], run: die });

await startErrand(readSettings(process.env), { workflows: [ticket, talk], servers: [tickets], hooks: [afterAdding] });
