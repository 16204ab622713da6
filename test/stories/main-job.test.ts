import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../src/dev/sandbox/index.ts';
import { type Bot, startBot } from '../support/bot.ts';

describe.each(['socket', 'http'] as const)('the main job, over %s', (mode) => {
  let bot: Bot;
  beforeAll(async () => {
    bot = await startBot({ mode });
  });
  afterAll(() => bot.close());

  test('a message becomes a to-do, with its steps and a receipt in the thread', async () => {
    const person = bot.newPerson();
    const receipt = await person.says('Prepare the weekly report tomorrow 10am, high priority');
    const [request] = bot.slack.messages({ channel: person.dm, fromBot: false });

    expect(receipt.thread_ts).toBe(request.ts);
    expect(receipt.shows).toMatch(/^Prepare the weekly report$/m);
    expect(receipt.shows).toContain('Due Tue, Oct 20 10:00 (America/New_York)');
    expect(receipt.shows).toContain('High priority');
    expect(receipt.shows).toContain('Reminder Tue, Oct 20 09:30');
    expect(receipt.shows).toMatch(/✓ Understand.*✓ Check.*✓ Create.*✓ Set reminder/s);
    expect(person.sees()).toHaveLength(1);
  });

  test('a Chinese message is answered in Chinese, in that zone', async () => {
    const person = bot.newPerson({ tz: 'Asia/Shanghai' });
    const receipt = await person.says('明天上午 10 点开会，需要准备项目周报材料，优先级高');

    expect(receipt.shows).toMatch(/^开会，需要准备项目周报材料$/m);
    expect(receipt.shows).toContain('截止 10月20日 周二 10:00 (Asia/Shanghai)');
    expect(receipt.shows).toContain('提醒 10月20日 周二 09:30');
    expect(receipt.shows).toMatch(/理解.*检查.*创建.*设置提醒/s);
    expect((await person.runs('/todo list')).shows).toContain('未完成的待办');
  });

  test('it is listed, planned, and deleted only once Delete is pressed', async () => {
    const person = bot.newPerson();
    await person.says('Prepare the weekly report tomorrow 10am, high priority');
    expect((await person.runs('/todo list')).shows).toContain('Prepare the weekly report');
    expect((await person.runs('/todo digest now')).shows).toMatch(
      /Your plan for Mon, Oct 19.*Upcoming.*weekly report/s,
    );

    const first = await person.runs('/todo delete weekly report');
    expect(buttonLabels(first)).toEqual(['Delete', 'Cancel']);
    expect((await person.clicks(first, 'Cancel')).shows).toContain('Nothing was changed');
    expect((await person.runs('/todo list')).shows).toContain('Prepare the weekly report');

    const deleted = await person.clicks(await person.runs('/todo delete weekly report'), 'Delete');
    expect(deleted.shows).toMatch(/Deleted.*Prepare the weekly report/s);
    expect((await person.runs('/todo list')).shows).toContain('Nothing on the list');
  });
});
