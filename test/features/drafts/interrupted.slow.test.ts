import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { buttonLabels, startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { type Bot, everything, startBot, type Teammate, until } from '../../support/bot.ts';
import { createTestDatabase } from '../../support/database.ts';
import { CLI, launch, slackEnv } from '../../support/process.ts';
import { startYuque } from '../../support/yuque.ts';
import { auditOf, documents, numberOf, presses, publicationsOf, versionsOf, withButton } from './support.ts';

jest.setTimeout(180_000);

const yuque = await startYuque();
const config = { publish: { yuque: yuque.settings }, requestsPerMinute: 1000 };
beforeEach(() => {
  yuque.docs.length = 0;
  yuque.toc.length = 0;
});
afterAll(() => yuque.stop());

describe('while Yuque has not answered', () => {
  let bot: Bot;
  beforeAll(async () => {
    bot = await startBot({ config, workflows: [documents(config)] });
  });
  afterAll(() => bot.close());

  async function publishing(person: Teammate) {
    const preview = await person.says('document');
    yuque.failNext(/^POST/, 'hold');
    await bot.slack.click({ user: person.id, message: preview, label: 'Publish' });
    await until(yuque.isHolding, 'the call to Yuque');
    const draft = numberOf(preview);
    async function edits() {
      const text = 'replace "slower" with "faster"';
      await bot.slack.say({ user: person.id, channel: person.dm, threadTs: preview.thread_ts, text });
      await until(async () => (await versionsOf(bot, draft)).length === 2, 'the edit');
    }
    return { draft, edits };
  }

  test('Cancel leaves no document off the record', async () => {
    const person = bot.newPerson();
    const { draft } = await publishing(person);
    const isRunning = () => person.sees().find((message) => buttonLabels(message).includes('Cancel'));
    await bot.slack.click({ user: person.id, message: await until(isRunning, 'the card'), label: 'Cancel' });
    await bot.idle();
    yuque.release();
    await until(() => yuque.toc.length === 1, 'the entry');
    expect(await publicationsOf(bot, draft)).toMatchObject([{ status: 'published' }]);
    expect(await auditOf(bot, person)).toHaveLength(1);
  });

  test('an edit leaves what got out on the record, and the new version waits for its approval', async () => {
    const person = bot.newPerson();
    const { draft, edits } = await publishing(person);
    await edits();
    yuque.release('drop_reply');
    await bot.idle();
    expect(yuque.docs).toMatchObject([{ body: expect.stringContaining('slower') }]);
    expect(await publicationsOf(bot, draft)).toMatchObject([{ version: 1, status: 'published' }]);
    expect(withButton(person, 'Publish').shows).toContain('since version 1, which was published');
  });

  test('an edit stops what did not get out', async () => {
    const person = bot.newPerson();
    const { draft, edits } = await publishing(person);
    await edits();
    yuque.release('drop_request');
    await bot.idle();
    expect([yuque.docs, await publicationsOf(bot, draft)]).toEqual([[], []]);
    await presses(bot, person, 'Publish');
    expect(yuque.docs).toMatchObject([{ body: expect.stringContaining('faster') }]);
  });

  test('a withdrawal that waited does not take down what was published since', async () => {
    const person = bot.newPerson();
    const draft = numberOf(await person.says('document'));
    await presses(bot, person, 'Publish');
    await presses(bot, person, 'Withdraw');
    const waiting = withButton(person, 'Approve');
    await person.runs(`/errand drafts ${draft} withdraw`);
    await presses(bot, person, 'Approve');
    await person.runs(`/errand drafts ${draft}`);
    await presses(bot, person, 'Publish');
    await person.clicks(waiting, 'Approve');
    await bot.idle();
    expect(everything(person.sees())).toContain('has changed since');
    expect(yuque.toc).toHaveLength(1);
  });
});

test('SIGKILL once Yuque has the document ends with one document, entry, link and audit entry', async () => {
  const [slack, database] = await Promise.all([startSandbox({ retryDelaysMs: [] }), createTestDatabase()]);
  const path = join(database.env.ERRAND_HOME, 'errand.json');
  writeFileSync(path, JSON.stringify({ ...config, admins: ['U0AUTHOR'] }));
  const start = () => launch([CLI, 'start'], { ...database.env, ...slackEnv(slack), ERRAND_CONFIG: path });
  const user = 'U0AUTHOR';
  slack.addPerson({ id: user, name: 'author', tz: 'UTC' });
  const channel = slack.dmChannel(user);
  const sees = (pattern: RegExp) =>
    until(
      () => slack.messages({ channel, fromBot: true }).find((message) => pattern.test(visibleText(message))),
      `${pattern}`,
      60_000,
    );
  let bot = start();
  try {
    await bot.prints(/Errand is ready/);
    await slack.say({ user, channel, text: 'weekly report' });
    yuque.failNext(/^POST/, 'hold');
    await slack.click({ user, message: await sees(/Destination/), label: 'Publish' });
    await until(yuque.isHolding, 'the call to Yuque');
    await bot.kill('SIGKILL');
    yuque.release('drop_reply');

    bot = start();
    await sees(/✓ Archived/);
    expect([yuque.docs.length, yuque.toc.length]).toEqual([1, 1]);
    await sees(new RegExp(yuque.docs[0].slug));
    await slack.command({ user, channel, command: '/errand', text: 'audit publications' });
    expect(visibleText(await sees(/Audit/)).match(/published/g)).toHaveLength(1);
  } finally {
    await bot.kill('SIGKILL');
    await slack.close();
    await database.drop();
  }
});
