import { expect, test } from '@jest/globals';
import { type Bot, everything, GENERAL, type Teammate } from '../../support/bot.ts';
import { useBot } from '../todos/support.ts';
import {
  auditOf,
  documents,
  numberOf,
  presses,
  publicationsOf,
  REVIEW,
  retypes,
  withButton,
  writes,
} from './support.ts';

const args = { draft: 1, version: 2, destination: { kind: 'folder' }, language: 'en' };
const release = { say: 'release it', title: 'Release', steps: [{ name: 'Publish', tool: 'publish.publish', args }] };

let bot: Bot;
useBot(
  (started) => {
    bot = started;
  },
  { workflows: [documents()], config: { runbooks: { release } } },
);

const MADE_UP = REVIEW.replace('Training is slower.', 'Recall is 0.93.');

async function begins(markdown = MADE_UP): Promise<{ person: Teammate; draft: number }> {
  const person = bot.newPerson();
  await person.says('document');
  await retypes(person, markdown);
  return { person, draft: numberOf(withButton(person, 'Publish')) };
}

test('a runbook cannot publish past the review', async () => {
  const { person, draft } = await begins();
  expect(draft).toBe(args.draft);
  await person.says('release it');
  expect(await presses(bot, person, 'Approve')).toContain('only called for an approved draft');
  expect(await publicationsOf(bot, draft)).toEqual([]);
});

test('a title goes with its line, so that none is published unchecked', async () => {
  const { person } = await begins(REVIEW.replace('Review of DIN', 'Recall is 0.93'));
  await retypes(person, REVIEW.replace('# Review of DIN', 'A review.'));
  expect(await presses(bot, person, 'Publish')).toContain('Published “Review of DIN”');
});

test('a confirmation is shown to whoever approves, and holds for its version alone', async () => {
  const { person, draft } = await begins();
  expect(await writes(person, withButton(person, 'Publish'), 'confirm figures')).toMatch(/not traced: 0\.93/);
  expect(await retypes(person, MADE_UP.replace('again', 'anew'))).toContain('Line 9: 0.93');
  expect(await presses(bot, person, 'Publish')).toContain('Not published');
  expect(await publicationsOf(bot, draft)).toEqual([]);
  expect(await auditOf(bot, person)).toMatchObject([
    { action: 'confirmed_figure', detail: { version: 2, figures: [{ figure: '0.93', line: 'Recall is 0.93.' }] } },
  ]);
});

test('a press confirms only the figures that the preview named', async () => {
  const many = Array.from({ length: 22 }, (_, at) => `- Buy ${at + 100} disks`).join('\n');
  const { person } = await begins(REVIEW + many);
  const shown = await presses(bot, person, 'Confirm figures');
  expect(shown).toMatch(/Line 34: 120[\s\S]*Line 35: 121/);
  expect((await auditOf(bot, person))[0]?.detail).toMatchObject({ figures: { length: 20 } });
});

test('figures that no review is showing are shown, and not confirmed', async () => {
  const { person, draft } = await begins();
  await presses(bot, person, 'Cancel');
  await person.runs(`/errand drafts ${draft} confirm figures`);
  await bot.idle();
  expect(everything(person.sees())).toContain('Nothing was confirmed');
  expect(withButton(person, 'Publish').shows).toContain('Line 9: 0.93');
  expect(await auditOf(bot, person)).toEqual([]);
});

test('neither a schedule nor a call of the tool can confirm', async () => {
  const { person, draft } = await begins();
  const figures = [{ figure: '0.93', line: 'Recall is 0.93.' }];
  await person.runs(`/errand tool drafts.confirm ${JSON.stringify({ draft, version: 2, figures })}`);
  await person.runs(`/errand schedule every day at 9am drafts ${draft} confirm figures`);
  await person.answersTo(() => bot.travelTo('2026-10-19T13:00:00Z'));
  expect(everything(person.sees())).toContain('Nothing was confirmed');
  expect(await auditOf(bot, person)).toEqual([]);
});

test("a colleague who may edit a channel's draft, but not publish it, cannot confirm", async () => {
  const [author, colleague] = [bot.person('U0NEWYORK'), bot.person('U0BERLIN')];
  await author.says('@errand document', { channel: GENERAL });
  await retypes(author, MADE_UP, GENERAL);
  expect(await presses(bot, colleague, 'Confirm figures', GENERAL)).toContain('Only someone who may publish');
  expect(await auditOf(bot, colleague)).toEqual([]);
});
