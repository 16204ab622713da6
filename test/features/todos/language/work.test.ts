import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { WORST_MESSAGES } from '../../../../bench/worst-messages.ts';
import { MAX_MESSAGE_LENGTH } from '../../../../src/core/types/request.ts';
import type { Order, Work } from '../../../support/counting-bot.ts';

// All in characters searched, from the ack to the answer.
const FOR_ANY_MESSAGE = 3_000_000;
const FOR_EACH_CHARACTER = 1500;
const IN_ONE_TURN = 30_000_000;

let bot: ChildProcess;
beforeAll(async () => {
  bot = fork('test/support/counting-bot.ts', { execArgv: [] });
  await once(bot, 'message');
});
afterAll(async () => {
  bot.disconnect();
  await once(bot, 'exit');
});

async function expectLinear(text: string, how: Order['how']): Promise<void> {
  const limit = FOR_ANY_MESSAGE + FOR_EACH_CHARACTER * text.length;
  bot.send({ text, how, limit });
  const [work] = (await once(bot, 'message')) as [Work];
  expect(work.total).toBeGreaterThan(text.length);
  expect(work.total).toBeLessThanOrEqual(limit);
  expect(work.longestTurn).toBeLessThanOrEqual(IN_ONE_TURN);
}

test.each(Object.keys(WORST_MESSAGES))('the work of %s is linear, and comes in short turns', (name) =>
  expectLinear(WORST_MESSAGES[name], 'message'),
);

const oneOf = (choices: string) => fc.constantFrom(...choices.split(/\|\s*\n\s*|\|/));
const opening = oneOf(`|remind me to |add |todos:|rename 1 to |move 1 |delete |snooze |list |every day at 9 |schedule |
  remember that |forget |run template x |write a review of |write a PRD for |replace "|提醒我|每天九点|把周报改到|记住|删除`);
const piece =
  oneOf(`every monday and |every day at 9 |at 3 |tomorrow |or |to |until May 5 |in 2 hours |please |my list |
  x= |1|1-200 | |\n- a|\nSend it daily|.|,|(|"|*|#a |@berlin |<|每周一|明天|三点|和|请|的|，`);
const repetitive = fc
  .tuple(opening, fc.array(piece, { minLength: 1, maxLength: 3 }), fc.constantFrom(300, 1900, 3900, MAX_MESSAGE_LENGTH))
  .map(([start, pieces, length]) => {
    const repeated = pieces.join('');
    return `${start}${repeated.repeat((length - start.length - 1) / repeated.length)}x`;
  });

test('so is the work of any repetitive text, however it comes', async () => {
  const how = fc.constantFrom('message', 'reply', '/todo', '/errand');
  await fc.assert(fc.asyncProperty(repetitive, how, expectLinear), { seed: 20260304, numRuns: 30, endOnFailure: true });
});
