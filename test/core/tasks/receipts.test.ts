import { beforeEach, describe, expect, test } from '@jest/globals';
import { defineWorkflow } from '../../../src/core/tasks/define-workflow.ts';
import { Undelivered } from '../../../src/core/types/delivery.ts';
import { defineHook } from '../../../src/core/types/hook.ts';
import { textView } from '../../../src/core/types/view.ts';
import { documents, numberOf, presses } from '../../features/drafts/support.ts';
import { handle, newChannel, useBot } from '../../features/todos/support.ts';
import { type Bot, GENERAL, type Teammate, until } from '../../support/bot.ts';
import { comesToSee, refuse, types } from '../../support/refusals.ts';
import { delays } from './delays.ts';

const BUSY = 'U0BUSY';
const config = { requestsPerMinute: 1000 };

const page = defineWorkflow<{ page: { to: string } }>({
  name: 'page',
  version: 1,
  title: 'Page',
  trigger: /^page (?<to>\w+)$/,
  start: 'page',
  states: {
    page: {
      label: 'Page',
      async run(task, { to }) {
        task.post(textView('Paging now.'));
        try {
          await task.delivered(task.tell(to, textView('The site is down.')));
          return { done: 'Paged.' };
        } catch (error) {
          if (!(error instanceof Undelivered)) throw error;
          return { done: `Phone them instead (${error.code}).` };
        }
      },
    },
  },
});

const doNotDisturb = defineHook({
  name: 'do-not-disturb',
  tier: 'system',
  on: 'beforeTask',
  run: (_event, { person }) => (person.id === BUSY ? { refuse: 'Not now.' } : undefined),
});

let bot: Bot;
let person: Teammate;
let other: Teammate;

useBot(
  (started) => {
    bot = started;
  },
  { config, workflows: [documents(config), page], hooks: [doNotDisturb] },
);
beforeEach(() => {
  bot.slack.clearFaults();
  [person, other] = [bot.newPerson(), bot.newPerson()];
});

const { seen, click, toldOfDelay, cancels, relents } = delays(
  () => bot,
  () => person,
);
const statuses = async (who: Teammate) => {
  const tasks = bot.db.selectFrom('tasks').select('status').where('person', '=', who.id).orderBy('seq');
  return (await tasks.execute()).map(({ status }) => status);
};

describe('an export', () => {
  const files = () => person.sees().filter((message) => message.files);

  test('whose upload is refused does not say where the file is, and Retry uploads it', async () => {
    await person.says('add milk');
    refuse(bot, 'files.getUploadURLExternal', 'file_uploads_disabled');
    await person.runs('/todo export');
    expect(seen()).toMatch(/could not deliver the file todos-.*file_uploads_disabled/s);
    expect(seen()).not.toContain('in our DM');

    bot.slack.clearFaults();
    expect(await presses(bot, person, 'Retry')).toContain('The file is in our DM');
    expect(files()).toHaveLength(1);
  });

  test('whose first upload arrives late is left with one file', async () => {
    await person.says('add milk');
    bot.slack.fail({ method: 'files.completeUploadExternal', kind: 'late', ms: 1500 });
    await person.runs('/todo export');
    await until(() =>
      bot.slack.calls.some(({ method, args }) => method === 'chat.delete' && args.channel === person.dm),
    );
    expect(files()).toHaveLength(1);
  });

  test('whose upload gets no answer, and whose card is posted meanwhile, is left with one file', async () => {
    await person.says('add milk');
    bot.slack.fail({ method: 'files.completeUploadExternal', kind: 'drop_reply' });
    // The look for the first copy has to wait until the card has come, and with it a thread.
    bot.slack.fail({ method: 'conversations.history', kind: 'rate_limit', retryAfter: 4 });
    await types(bot, person, '/todo export');
    await toldOfDelay();
    await comesToSee(person, 'The file is in our DM');
    expect(files()).toHaveLength(1);
  });

  test('whose upload is delayed gets its receipt with the file, and other requests go on', async () => {
    await person.says('add milk');
    refuse(bot, 'files.completeUploadExternal', 'missing_scope');
    await types(bot, person, '/todo export');
    await toldOfDelay();
    await types(bot, person, '/todo add bread');
    await comesToSee(person, 'bread');
    expect(seen()).not.toContain('in our DM');
    await relents('The file is in our DM');
    expect(files()).toHaveLength(1);
  });

  test('of a draft fails in the same way, in the language of its reader', async () => {
    const draft = numberOf(await person.says('document'));
    refuse(bot, 'files.getUploadURLExternal', 'storage_limit_reached');
    await person.runs(`/errand drafts ${draft} export md`);
    expect(seen()).toContain('storage_limit_reached');
    expect(seen()).not.toContain('Exported');

    const reader = bot.newPerson({ locale: 'zh-CN' });
    await reader.says('添加 买牛奶');
    await reader.runs('/todo 导出');
    expect(seen(reader)).toMatch(/未能送达.*storage_limit_reached.*管理员/s);
  });
});

describe('an offer', () => {
  const offers = (name: string) =>
    bot.slack.say({ user: person.id, channel: person.dm, text: `remind @${name} to water the plants tomorrow 9am` });

  test('that cannot be delivered is not "Offered" and does not stay open; Retry makes it anew', async () => {
    refuse(bot, 'chat.postMessage', 'user_disabled', { channel: other.dm });
    await person.answersTo(() => offers(handle(other)));
    expect(seen()).toMatch(/could not deliver my message to.*user_disabled/s);
    expect(seen()).not.toContain('Offered');
    expect(await statuses(other)).toEqual(['cancelled']);

    bot.slack.clearFaults();
    expect(await presses(bot, person, 'Retry')).toContain('Offered to');
    await presses(bot, other, 'Accept');
    expect(other.sees({ channel: other.dm })).toHaveLength(1);
    expect(seen()).toContain('accepted');
  });

  test('that a hook turns away on the other side is not "Offered"', async () => {
    bot.slack.addPerson({ id: BUSY, name: 'busy', tz: 'UTC' });
    await offers('busy');
    await comesToSee(person, 'may not use Errand');
    expect(seen()).not.toContain('Offered');
  });

  test('that is delayed is "Offered" once it has arrived', async () => {
    refuse(bot, 'chat.postMessage', 'rate_limited', { channel: other.dm });
    await offers(handle(other));
    await toldOfDelay();
    expect(seen()).not.toContain('Offered');
    await relents('Offered to');
    expect(other.sees({ channel: other.dm })).toHaveLength(1);
  });

  test.each(['Cancel', 'cancel', 'undo'])('never arrives after "%s" meanwhile', async (word) => {
    refuse(bot, 'chat.postMessage', 'rate_limited', { channel: other.dm });
    const { ts } = await offers(handle(other));
    await toldOfDelay();
    await (word === 'Cancel'
      ? click(word)
      : bot.slack.say({ user: person.id, channel: person.dm, threadTs: ts, text: word }));
    await comesToSee(person, 'cancelled');
    await relents('cancelled');
    expect([seen(other), await statuses(other)]).toEqual(['', ['cancelled']]);
  });

  test('that is cancelled after Slack has taken it unanswered is deleted, and the card says so', async () => {
    bot.slack.fail({ method: 'chat.postMessage', channel: other.dm, kind: 'drop_reply' });
    refuse(bot, 'conversations.history', 'team_added_to_org');
    await offers(handle(other));
    await cancels();
    expect(seen(other)).toContain('water the plants');
    expect(seen()).toContain('It may have reached Slack');
    expect(seen()).not.toContain('Nothing was changed');
    await relents('cancelled');
    expect([seen(other), await statuses(other)]).toEqual(['', ['cancelled']]);
  });

  test('to a DM that is gone does not advise an invitation', async () => {
    refuse(bot, 'chat.postMessage', 'channel_not_found', { channel: other.dm });
    await person.answersTo(() => offers(handle(other)));
    expect(seen()).toMatch(/channel_not_found.*The account is deactivated/s);
  });
});

test("a channel's reminder that comes to its author's DM says that the channel missed it", async () => {
  const { id } = newChannel([person, other]);
  await person.runs('/todo team add post updates in 10 minutes', id);
  refuse(bot, 'chat.postMessage', 'is_archived', { channel: id });
  await bot.travelTo(new Date(bot.clock.now().getTime() + 601_000).toISOString());
  expect(seen()).toMatch(/post updates.*Slack refused this message in #\w+ \(is_archived\).*nobody else has seen it/s);
});

test('a link to the console is not said to be in a DM that refuses it', async () => {
  refuse(bot, 'chat.postMessage', 'app_access_restricted', { channel: person.dm });
  const answers = await person.answersTo(() => types(bot, person, '/errand console', GENERAL));
  expect(answers).toMatchObject([{ ephemeralTo: person.id, shows: expect.stringContaining('could not answer') }]);
});

describe('a step of an extension that waits for Slack', () => {
  test('sends nothing twice, though it runs twice', async () => {
    await person.says(`page ${other.id}`);
    expect(person.sees({ channel: person.dm }).map(({ text }) => text)).toEqual(['Paging now.', 'Paged.']);
    expect(seen(other)).toBe('The site is down.');
  });

  test('can answer a refusal in its own way', async () => {
    refuse(bot, 'conversations.open', 'user_disabled');
    expect((await person.says(`page ${other.id}`)).text).toBe('Phone them instead (user_disabled).');
  });
});
