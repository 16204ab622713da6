import { expect, test } from '@jest/globals';
import { arrivesBy, handle, last, opensForm, opensHome, submits, useBot } from '../features/todos/support.ts';
import { type Bot, everything } from '../support/bot.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});

test('someone asks two colleagues for something by Friday, and follows it through', async () => {
  const [lead, ann, bob] = [bot.newPerson(), bot.newPerson(), bot.newPerson()];
  const [a, b] = [`@${handle(ann)}`, `@${handle(bob)}`];

  const asked = await lead.says(`ask ${a} and ${b} to review the budget by Friday`);
  expect(asked.shows).toContain(`Offered to ${a}, ${b}.`);
  expect(last(bob.sees()).shows).toMatch(/offers you a to-do:\nreview the budget\nDue Fri, Oct 23/);

  await ann.clicks(last(ann.sees()), 'Accept');
  const waiting = (await lead.runs('/todo assigned')).shows;
  expect(waiting).toMatch(new RegExp(`${a} .*Accepted .*Due Fri, Oct 23`));
  expect(waiting).toMatch(new RegExp(`${b} .*Not answered yet`));
  await bob.clicks(last(bob.sees()), 'Accept');

  const digest = last(await arrivesBy(lead, '2026-10-20T13:00:05Z'));
  expect(digest.shows).toMatch(/Your plan.*Waiting for others \(2\)\nreview the budget/s);
  expect(await opensHome(lead)).toContain('Waiting for others (2)');

  await opensForm(bob, await bob.runs('/todo calendar'), 'Get an address');
  const address = /http[^"]+\.ics/.exec(JSON.stringify(bot.slack.modal(bob.id)))?.[0] ?? '';
  await submits(bob, {});
  expect(await (await fetch(address)).text()).toMatch(/SUMMARY:review the budget.*DTSTART;VALUE=DATE:20261023/s);

  expect(everything(await lead.answersTo(() => ann.runs('/todo done budget')))).toBe(
    `${a} finished: review the budget`,
  );

  const overdue = (await arrivesBy(lead, '2026-10-24T13:00:05Z')).filter(({ shows }) => shows.includes('is overdue'));
  expect(overdue).toHaveLength(1);
  expect(last(overdue).shows).toContain(`asked of ${b} is overdue`);
  expect((await lead.clicks(last(overdue), 'Nudge')).shows).toContain(`Nudged ${b}: review the budget`);

  const nudge = last(bob.sees());
  expect(nudge.shows).toContain(`@${handle(lead)} is waiting for this`);
  expect(everything(await lead.answersTo(() => bob.clicks(nudge, 'Done')))).toBe(`${b} finished: review the budget`);
  expect((await lead.runs('/todo digest now')).shows).not.toContain('Waiting for others');
  expect(await (await fetch(address)).text()).not.toContain('budget');
});
