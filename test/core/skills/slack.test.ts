import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { type Bot, startBot } from '../../support/bot.ts';
import { folderWith, skillText } from './support.ts';

const many = Array.from({ length: 200 }, (_, index) => `bulk-${100 + index}`);
const root = folderWith({
  ...Object.fromEntries(many.map((name) => [`${name}/SKILL.md`, skillText(name, 'Long & wordy. '.repeat(70))])),
  ...Object.fromEntries(many.slice(0, 12).map((name) => [`bare-${name}/SKILL.md`, '# Bare'])),
  'loud/SKILL.md': skillText('Loud Notes', 'Tell <!channel>', 'version: 1.10') + 'word '.repeat(15_000),
});

let bot: Bot;
beforeAll(async () => {
  bot = await startBot({ settings: { skills: [root] } });
});
afterAll(() => bot.close());

test('lists hundreds of skills a page at a time, with those skipped and why', async () => {
  const person = bot.newPerson();
  const first = await person.runs('/errand skills');
  expect(first.shows).toMatch(/1–20 of 20\d.*bulk-119.*Skipped: 12.*bare-bulk-109\/SKILL.md: It has no frontmatter/s);
  expect(first.shows).not.toContain(root);
  const second = await person.clicks(first, 'Next');
  expect(second.shows).toMatch(/21–40 of.*bulk-120.*bare-bulk-111/s);
});

test('shows one skill, cut to size, and pings nobody', async () => {
  const answer = await bot.newPerson().runs('/errand Skills loud_notes');
  expect(answer.shows).toMatch(/Loud Notes.*Tell @channel.*Version: 1\.10.*differs from its folder.*more characters/s);
  expect(JSON.stringify([answer.text, answer.blocks])).not.toContain('<!channel>');
});

test('says why a name finds nothing', async () => {
  const person = bot.newPerson();
  expect((await person.runs('/errand skills triage')).shows).toContain('Did you mean triage-todos?');
  expect((await person.runs('/errand skills bare-bulk-100')).shows).toContain('no frontmatter');
});

test('gives warnings in the language of the reader', async () => {
  const answer = await bot.newPerson({ locale: 'zh-CN' }).runs('/errand skills Loud Notes');
  expect(answer.shows).toContain('名称与文件夹“loud”不一致');
});
