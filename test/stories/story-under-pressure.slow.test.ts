import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { WORST_MESSAGES } from '../../bench/worst-messages.ts';
import { buttonLabels } from '../../src/dev/sandbox/index.ts';
import { type Bot, everything, GENERAL, startBot, type Teammate, until } from '../support/bot.ts';

jest.setTimeout(240_000);

let bot: Bot;
beforeAll(async () => {
  const experiments = { sources: [{ type: 'files', path: 'samples/runs' }], baseline: 'baseline' };
  bot = await startBot({
    slackLimits: true,
    now: new Date().toISOString(),
    config: { experiments, publish: { channel: GENERAL } },
  });
});
afterAll(() => bot.close());

/** The bot is never idle here, so each step waits for its own answer. */
function talking(person: Teammate) {
  const sees = (pattern: RegExp) =>
    until(() => person.sees({ channel: person.dm }).find(({ shows }) => pattern.test(shows)), `${pattern}`, 90_000);
  return {
    sees,
    says: (text: string) => bot.slack.say({ user: person.id, channel: person.dm, text }),
    runs: (text: string) => bot.slack.command({ user: person.id, channel: person.dm, command: '/todo', text }),
    async presses(label: string) {
      const offering = () => person.sees().findLast((message) => buttonLabels(message).includes(label));
      await bot.slack.click({ user: person.id, message: await until(offering, label, 90_000), label });
    },
  };
}

test("the README's story holds under Slack's limits and refusals, while others paste their worst", async () => {
  const person = bot.newPerson();
  const { says, runs, presses, sees } = talking(person);
  const pasters = Object.entries(WORST_MESSAGES).map(([name, text]) => ({ name, text, paster: bot.newPerson() }));
  await Promise.all(pasters.map(({ paster, text }) => talking(paster).says(text)));

  bot.slack.fail({
    method: 'chat.postMessage',
    channel: person.dm,
    kind: 'error',
    error: 'team_added_to_org',
    times: 2,
  });
  await says('Prepare the weekly report tomorrow 10am, high priority');
  await sees(/^Added.*Prepare the weekly report/s);
  await runs('digest now');
  await sees(/Your plan for.*weekly report/s);
  await runs('delete weekly report');
  await presses('Delete');
  await sees(/^Deleted.*Prepare the weekly report/s);

  await says("Look at today's experiments, anything wrong?");
  await presses('Write review');
  bot.slack.fail({ method: 'chat.postMessage', channel: GENERAL, kind: 'error', error: 'restricted_action' });
  await presses('Publish');
  await sees(/restricted_action/);
  expect(everything(person.sees())).not.toMatch(/Published|✓ Publish\b/);
  expect(person.sees({ channel: GENERAL })).toEqual([]);

  await presses('Retry');
  await sees(/^Published/);
  expect(everything(person.sees({ channel: GENERAL }))).toContain('Experiment review');

  await until(() => pasters.every(({ paster }) => paster.sees().length > 0), 'an answer to each paste', 90_000);
  const ids = bot.slack.messages({ fromBot: true }).flatMap(({ metadata }) => metadata?.event_payload.id ?? []);
  expect(ids).toEqual([...new Set(ids)]);
});
