// The real bot, with requests that take its process down in several ways, and one that only waits for a file to appear.
import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineWorkflow } from '../../src/index.ts';
import { startErrand } from '../../src/main.ts';
import { readSettings } from '../../src/wiring/config.ts';

const { JOURNAL, GO } = process.env;
const note = (line: string) => appendFileSync(JOURNAL, `${line}\n`);

const ACTS = {
  async wait() {
    while (!existsSync(GO)) await sleep(200);
    // Longer than the others take to end the process.
    await sleep(1500);
  },
  async throw() {
    await sleep(300);
    setTimeout(() => {
      throw new Error('Nothing catches this.');
    });
    await sleep(60_000);
  },
  async exit() {
    await sleep(300);
    process.exit(3);
  },
};

const act = defineWorkflow({
  name: 'act',
  version: 1,
  title: 'Act',
  trigger: /^act (?<what>\w+)$/,
  start: 'act',
  states: {
    act: {
      label: 'Act',
      async run(_task, { what }) {
        note(what);
        await ACTS[what]();
        return { done: 'Acted' };
      },
    },
  },
});

/** Routing "卡住" never ends, as with a pattern that backtracks. */
class HangingTrigger extends RegExp {
  override exec(text: string) {
    if (text !== '卡住') return null;
    note('hang');
    for (;;);
  }
}
const hang = defineWorkflow({ ...act, name: 'hang', trigger: new HangingTrigger('^$') });

await startErrand(readSettings(process.env), { workflows: [act, hang] });
