import { afterAll, afterEach, expect, test } from '@jest/globals';
import { type Bot, everything, type Teammate } from '../../support/bot.ts';
import { startModelServer } from '../../support/model-server.ts';
import { startYuque } from '../../support/yuque.ts';
import { useBot } from '../todos/support.ts';
import {
  auditOf,
  documents,
  numberOf,
  presses,
  publicationsOf,
  REVIEW,
  versionsOf,
  withButton,
  writes,
} from './support.ts';

const [yuque, model] = await Promise.all([startYuque(), startModelServer()]);
const config = { publish: { yuque: yuque.settings, secondPerson: ['U0LEAD'] }, requestsPerMinute: 1000 };

let bot: Bot;
let lead: Teammate;
useBot(
  (started) => {
    bot = started;
    bot.slack.addPerson({ id: 'U0LEAD', name: 'lead', tz: 'Europe/Berlin', locale: 'en-US' });
    lead = bot.person('U0LEAD');
  },
  { config, env: model.env(), workflows: [documents(config)] },
);
afterEach(model.verify);
afterAll(() => Promise.all([yuque.stop(), model.close()]));

test('Yuque gets the version that a second person approved, and gives it up by approval', async () => {
  const person = bot.newPerson();
  const preview = await person.says('document');
  expect(preview.shows).toContain('Destination: Yuque (team/notes)');
  await presses(bot, person, 'Publish');
  const first = withButton(lead, 'Approve');
  expect(first.shows).toContain('Training is slower.');

  await writes(person, preview, 'replace "slower" with "faster"');
  await bot.slack.click({ user: lead.id, message: first, label: 'Approve' });
  await presses(bot, person, 'Publish');
  expect(yuque.docs).toEqual([]);
  await presses(bot, lead, 'Approve');
  expect(yuque.docs).toMatchObject([{ title: 'Review of DIN', body: expect.stringContaining('Training is faster.') }]);
  expect(yuque.toc).toHaveLength(1);
  const url = (await publicationsOf(bot, numberOf(preview)))[0]?.url ?? '';
  expect(url).toContain(yuque.docs[0]?.slug);
  expect(person.sees().at(-1)?.shows).toContain(url);

  await presses(bot, person, 'Withdraw');
  await presses(bot, person, 'Approve');
  expect(yuque.toc).toEqual([]);
  expect(await auditOf(bot, person)).toMatchObject([
    { action: 'published', detail: { url, approvedBy: [person.id, lead.id] } },
    { action: 'withdrawn', detail: { url, approvedBy: [person.id] } },
  ]);
});

test('a reply lost on the way from Yuque still makes one document, with no second approval', async () => {
  const person = bot.newPerson();
  const before = yuque.docs.length;
  const preview = await person.says('document');
  await presses(bot, person, 'Publish');
  yuque.failNext(/^POST/, 'drop_reply');
  await presses(bot, lead, 'Approve');
  expect(yuque.docs).toHaveLength(before + 1);
  expect(await publicationsOf(bot, numberOf(preview))).toMatchObject([{ status: 'published' }]);
});

test('/errand tool cannot publish to Yuque', async () => {
  const person = bot.newPerson();
  const answer = await person.runs('/errand tool yuque.publish {"title": "Side door", "body": "Text"}');
  expect(answer.shows).toContain('only called for an approved draft');
  expect(yuque.docs.map(({ title }) => title)).not.toContain('Side door');
});

test('a model makes the change asked for, but its own numbers do not get out', async () => {
  const person = bot.newPerson();
  const preview = await person.says('document');
  const rewritten = REVIEW.replace('Training is slower.', 'It costs 35% more. Revenue rose 18%.');
  model.will(`\`\`\`markdown\n${rewritten}\`\`\``);
  await writes(person, preview, 'mention that it costs 35% more');
  expect(model.requests.at(-1)?.text).toContain('Training is slower.');
  expect((await versionsOf(bot, numberOf(preview)))[1]).toBe(rewritten);

  const asked = lead.sees().length;
  const refusal = await presses(bot, person, 'Publish');
  expect(refusal).toContain('Line 9: 18% does not match');
  expect(refusal).toContain('Line 9: 35% does not match');
  expect(lead.sees()).toHaveLength(asked);
});

test("a model writes the weekly report's summary, and the report does without it when it is down", async () => {
  const person = bot.newPerson();
  await person.runs('/todo Move the pipeline');
  await person.runs('/todo done 1');
  model.will('The pipeline has moved.', { status: 400 });
  await person.says('weekly report');
  await presses(bot, person, 'Regenerate');
  const versions = await versionsOf(bot, numberOf(withButton(person, 'Publish')));
  expect(versions.map((text) => [text.includes('has moved'), text.includes('- Move the pipeline')])).toEqual([
    [true, true],
    [false, true],
  ]);
  expect(everything(person.sees())).not.toContain('refused');
});
