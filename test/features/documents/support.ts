import { expect } from '@jest/globals';
import { type Bot, everything, type Teammate } from '../../support/bot.ts';

export type Sent = Record<string, string | Buffer>;

/** All that Errand shows in answer to a message, which may come with files. */
export async function hears(bot: Bot, person: Teammate, text: string, sent: Sent = {}): Promise<string> {
  const files = Object.entries(sent).map(([name, content]) => ({ name, content: Buffer.from(content) }));
  const message = { user: person.id, channel: person.dm, text, ...(files.length > 0 && { files }) };
  return everything(await person.answersTo(() => bot.slack.say(message)));
}

export async function latestText(bot: Bot, person: Teammate): Promise<string> {
  const { markdown } = await bot.db
    .selectFrom('draftVersions')
    .select('markdown')
    .where('author', '=', person.id)
    .orderBy('draft', 'desc')
    .orderBy('version', 'desc')
    .executeTakeFirstOrThrow();
  return markdown;
}

/** The Markdown of the draft that a request gives, which the publish check must accept as it is. */
export async function draftOn(bot: Bot, text: string, sent: Sent = {}, person = bot.newPerson()): Promise<string> {
  const shown = await hears(bot, person, text, sent);
  expect(shown).toMatch(/Draft \d+, version 1|草稿 \d+/);
  expect(shown).not.toContain('⚠️');
  return latestText(bot, person);
}
