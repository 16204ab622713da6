import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { renderParts } from '../../../src/adapters/slack/blocks.ts';
import type { Part } from '../../../src/core/types/view.ts';
import { type Surface, visibleText } from '../../../src/dev/sandbox/content/visible-text.ts';
import { lastUpload, writes } from '../../features/drafts/support.ts';
import {
  arrivesBy,
  handle,
  last,
  listOf,
  newChannel,
  opensForm,
  opensHome,
  useBot,
} from '../../features/todos/support.ts';
import { type Bot, everything, MONDAY, type Teammate } from '../../support/bot.ts';
import { ticketServer } from '../../support/tickets.ts';

const MARKED = '> *a* _b_ ~c~ `d` :tada: 2*3*4 snake_case_name &amp; ~/notes';
const SECRET = `ghp_${'a1B2'.repeat(9)}`;

let bot: Bot;
useBot(
  (started) => {
    bot = started;
  },
  { servers: [ticketServer(() => {})] },
);

function someone(): Teammate {
  bot.setTime(MONDAY);
  return bot.newPerson();
}

/** Text that Slack would search for an emoji's name. */
function withEmoji(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  const { type, emoji, text } = node as Record<string, unknown>;
  if (type === 'mrkdwn' || (type === 'plain_text' && emoji !== false)) return [String(text)];
  return Object.values(node).flatMap(withEmoji);
}

test('whatever a view holds is what a reader sees', async () => {
  const piece = fc.constantFrom('*', '_', '~', '`', '```', '>', ':tada:', '&amp;', '&', 'a', '周', ' ', '\n', '1');
  const text = fc
    .array(piece, { minLength: 1, maxLength: 12 })
    .map((pieces) => pieces.join('').trim())
    .filter(Boolean);
  const property = fc.asyncProperty(text, text, async (title, detail) => {
    const parts: Part[] = [
      { kind: 'heading', text: title },
      { kind: 'text', text: title },
      { kind: 'text', text: detail, strong: true },
      { kind: 'note', text: detail },
      { kind: 'item', title, detail },
    ];
    const blocks = await renderParts({ summary: '', parts }, new Map());
    expect(visibleText({ blocks } as Surface)).toBe([title, title, detail, detail, title, detail].join('\n'));
    expect(withEmoji(blocks).join()).not.toContain(':tada:');
  });
  await fc.assert(property, { seed: 11, numRuns: 500 });
});

test('a title shows as it was typed, wherever it goes', async () => {
  const person = someone();
  const receipt = await person.runs(`/todo ${MARKED} tomorrow 10am`);
  expect(receipt.shows).toContain(MARKED);
  expect(await listOf(person)).toContain(MARKED);
  expect(await opensHome(person)).toContain(MARKED);
  expect(await opensForm(person, receipt, 'Edit')).toContain(MARKED);
  await bot.slack.closeModal(person.id);
  const [digest, reminder] = await arrivesBy(person, '2026-10-20T13:50:05Z');
  expect([digest?.shows, reminder?.shows]).toEqual([expect.stringContaining(MARKED), expect.stringContaining(MARKED)]);

  const report = await person.says('weekly report');
  expect(report.shows).toContain(MARKED);
  await person.runs('/todo export');
  expect(lastUpload(bot, person).content.toString()).toContain(MARKED);
});

test('so do a fact, a schedule and a call’s arguments', async () => {
  const person = someone();
  expect((await person.says(`Remember that my alias is ${MARKED}`)).shows).toContain(MARKED);
  expect((await person.runs('/errand memory')).shows).toContain(MARKED);
  expect((await person.runs(`/errand schedule every day at 9 tell me of ${MARKED}`)).shows).toContain(MARKED);
  const approval = await person.runs(`/errand tool tickets.close {"title": "*a* _b_ ~c~"}`);
  expect(approval.shows).toContain('*a* _b_ ~c~');
  const card = everything(await person.answersTo(() => person.clicks(approval, 'Approve').then(bot.idle)));
  expect(card).toMatch(/↳ .*\*a\* _b_ ~c~/);
});

test('beside such marks a link stays a link, and a channel’s reminder still pings', async () => {
  const [person, colleague] = [someone(), someone()];
  const { id: channel, name } = newChannel([person, colleague]);
  await person.says(`Remind #${name} in 20 minutes to read *this* https://a.example/x_y @${handle(colleague)}`);
  const reminder = last(await arrivesBy(colleague, '2026-10-19T12:21:00Z'));
  expect(reminder).toMatchObject({ channel, mentions: [colleague.id] });
  expect(JSON.stringify(reminder.blocks)).toContain('"url":"https://a.example/x_y"');
});

test('a secret stays hidden when a click draws a channel’s list again', async () => {
  const person = someone();
  const channel = newChannel([person]).id;
  await person.runs('/todo team add buy milk', channel);
  await person.runs(`/todo team add rotate ${SECRET}`, channel);
  const redrawn = await person.clicks(await person.runs('/todo team list', channel), 'Done', 0);
  expect(redrawn.shows).toContain('rotate [hidden]');
});

test('a PDF that would lack characters is refused, with their names and the offer of Word', async () => {
  const person = someone();
  await person.runs('/todo 周报 Łódź tomorrow');
  expect(await writes(person, await person.says('weekly report'), 'export as pdf')).toContain('Exported draft');
  await person.runs('/todo logo \uF8FF tomorrow');
  const preview = await person.says('weekly report');
  const refusal = await writes(person, preview, 'export as pdf');
  expect(refusal).toContain('I made no PDF, because no font on this server has these characters: U+F8FF');
  expect((await person.runs(/\/errand drafts \d+ export word/.exec(refusal)?.[0] ?? '')).shows).toContain('.docx');
});
