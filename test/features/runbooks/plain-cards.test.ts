import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Bot } from '../../support/bot.ts';
import { ADMIN, ANN, asks, BOB, createScripts, startTeam } from './support.ts';

const scripts = createScripts();
const rule = { by: [ANN, BOB], secondPerson: true };
const step = (name: string) => ({ name, tool: 'shell.ship', args: { node: name } });
const say = (script: string) => ({
  run: ['sh', '-c', script, 'sh', '{word}'],
  arguments: { word: { description: 'A word', pattern: '[a-z]+' } },
  risk: 'read',
  allowExitCodes: [3],
});

let bot: Bot;
beforeAll(async () => {
  Object.assign(scripts.shell.commands, {
    calm: say('echo "$1 is well"'),
    odd: say('echo out; echo oops >&2; exit 3'),
  });
  bot = await startTeam(scripts, {
    runbooks: { twice: { say: 'ship twice', approvals: [rule], steps: [step('one'), step('two')] } },
    tools: { 'shell.ship': { approvals: [rule] } },
    aliases: { 'probe {word} calmly': 'shell.calm', 'probe {word} oddly': 'shell.odd' },
  });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});

test('a command answers with what it printed, and with no more unless it was unusual', async () => {
  const person = bot.newPerson();
  expect((await person.says('probe search calmly')).shows).toMatch(
    /^Ran shell\.calm\W+search is well\s+✓ Read the arguments/,
  );
  const { shows } = await person.says('probe search oddly');
  expect(shows).toMatch(/"exitCode": 3.*stdout\W+out.*stderr\W+oops/s);
  expect(shows).not.toMatch(/succeeded|signal|truncated/);
});

test("a rule that covers several steps is said once, and the audit log says why a requester's yes is refused", async () => {
  const thread = await asks(bot, ANN, 'ship twice');
  expect(thread.withButton('Approve').shows.match(/.*needs? approval from/g)).toEqual(['one, two need approval from']);
  await thread.press(ANN, 'Approve');
  expect((await bot.person(ADMIN).runs('/errand audit refusals')).shows).toMatch(
    /was refused a decision.*it needs a second person/s,
  );
});
