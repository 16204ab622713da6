import { afterEach, describe, expect, test } from '@jest/globals';
import type { Bot } from '../../support/bot.ts';
import { refuse } from '../../support/refusals.ts';
import { clicksInHome, last, opensHome, useBot } from '../todos/support.ts';
import { accepted, at, daysPass, hears } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});
afterEach(() => bot.slack.clearFaults());

describe('nudges', () => {
  test.each(['ping NAME about the report', 'remind NAME about the report', 'nudge the report', 'nudge NAME again'])(
    '"%s" is one, for something that was asked',
    async (words) => {
      const { lead, ann } = await accepted(bot, 'file the report');
      expect((await lead.says(words.replace('NAME', at(ann)))).shows).toContain(`Nudged ${at(ann)}: file the report`);
    },
  );

  test('can be sent from App Home', async () => {
    const { lead, ann } = await accepted(bot, 'file the report');
    await opensHome(lead);
    expect(await clicksInHome(lead, 'Nudge')).toContain('Nudged');
    expect(last(ann.sees()).shows).toContain(`${at(lead)} is waiting for this`);
  });

  test('under an offer go to its holder, and a number nudges nobody', async () => {
    const { lead, ann } = await accepted(bot, 'file report 1 by tomorrow');
    const bob = bot.newPerson();
    const receipt = await lead.says(`ask ${at(bob)} to sign the Q&A`);
    expect((await lead.runs('/todo nudge 1')).shows).toContain('Which one');
    expect((await lead.replies(receipt, 'nudge')).shows).toContain(`Nudged ${at(bob)}: sign the Q&A`);
    expect(last(ann.sees()).shows).not.toContain('is waiting');
  });

  test('one that Slack refuses is not reported as sent, and does not count', async () => {
    const { lead, ann } = await accepted(bot, 'file the report');
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: ann.dm });
    expect(await hears(lead, () => lead.says(`nudge ${at(ann)}`))).toContain('could not deliver');
    bot.slack.clearFaults();
    expect((await lead.says(`nudge ${at(ann)}`)).shows).toContain('Nudged');
  });

  test('come once a day from one person, three times for one to-do, and only from its asker', async () => {
    const { lead, ann } = await accepted(bot, 'file the report');
    await lead.says(`ask ${at(ann)} to water the plants`);
    const nudge = async (words = 'report') => (await lead.says(`nudge ${at(ann)} about the ${words}`)).shows;
    expect((await lead.says(`nudge ${at(ann)}`)).shows).toContain('Which one');
    expect((await bot.newPerson().says(`nudge ${at(ann)}`)).shows).toContain('nobody was nudged');
    for (let day = 0; day < 3; day++) {
      expect(await nudge()).toContain('Nudged');
      expect(await nudge('plants')).toContain('once a day');
      await daysPass(bot, 1);
    }
    expect(await nudge()).toContain('which is the limit');
    expect(ann.sees().filter(({ shows }) => shows.includes('is waiting for'))).toHaveLength(3);
  });
});
