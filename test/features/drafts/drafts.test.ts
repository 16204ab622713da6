import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from '@jest/globals';
import { publish } from '../../../servers/publish/publish.ts';
import type { Chat } from '../../../src/core/types/chat.ts';
import { searchDrafts } from '../../../src/features/drafts/store/search.ts';
import { type Bot, everything, type Teammate, until } from '../../support/bot.ts';
import { listOf, newChannel, opensForm, submits, useBot } from '../todos/support.ts';
import {
  auditOf,
  documents,
  lastUpload,
  numberOf,
  presses,
  publicationsOf,
  REVIEW,
  retypes,
  versionsOf,
  withButton,
  writes,
} from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-drafts-'));
const skill = join(folder, 'skills', 'weekly-report');
mkdirSync(join(skill, 'templates'), { recursive: true });
for (const file of ['SKILL.md', 'templates/en.md', 'templates/zh.md']) {
  writeFileSync(join(skill, file), readFileSync(join('skills/weekly-report', file)));
}
const config = { publish: { folder: join(folder, 'out') }, skills: [join(folder, 'skills')], requestsPerMinute: 1000 };

let bot: Bot;
useBot((started) => (bot = started), { config, workflows: [documents(config)] });
afterAll(() => rmSync(folder, { recursive: true }));

async function drafts(person: Teammate, text = 'document', channel = person.dm) {
  await person.says(channel === person.dm ? text : `@errand ${text}`, { channel });
  const preview = withButton(person, 'Publish', channel);
  return { preview, draft: numberOf(preview) };
}

describe('the weekly report', () => {
  test('is drafted from finished to-dos, edited, published once, and withdrawn by approval', async () => {
    const person = bot.newPerson();
    await person.runs('/todo Cut loss by 12.5% in [2] *steps*');
    await person.runs('/todo Hold the launch review with @person1 on Thursday');
    await person.runs('/todo done 1');
    const { preview, draft } = await drafts(person, 'weekly report');
    expect(preview.shows).toContain('2026-10-19 to 2026-10-25');
    expect(preview.shows).toContain('Cut loss by 12.5% in [2] *steps*');
    expect(preview.shows).toContain('Hold the launch review with @person1 (due 2026-10-22)');
    expect(preview.shows).toContain('Destination: the publishing folder');
    expect(preview.shows).not.toContain('refused');

    const edited = await writes(person, preview, 'add "Book a room" to Still open');
    expect(edited).toContain('+- Book a room');
    await person.clicks(preview, 'Publish');
    await until(() => everything(person.sees()).includes('That button no longer works'), 'an answer to the old button');
    expect(await publicationsOf(bot, draft)).toEqual([]);

    const told = await presses(bot, person, 'Publish');
    const [publication, ...others] = await publicationsOf(bot, draft);
    const url = publication?.url ?? '';
    expect(others).toEqual([]);
    expect(told).toContain(url);
    expect(readFileSync(fileURLToPath(url), 'utf8')).toContain('- Book a room');
    expect(lastUpload(bot, person).content.toString()).toContain('- Book a room');
    expect((await person.runs('/errand drafts')).shows).toContain('published, archived');

    await presses(bot, person, 'Withdraw');
    expect(existsSync(fileURLToPath(url))).toBe(true);
    expect(await presses(bot, person, 'Approve')).toContain('Withdrawn');
    expect(existsSync(fileURLToPath(url))).toBe(false);
    expect(await auditOf(bot, person)).toMatchObject([
      { action: 'published', detail: { url, version: 2, approvedBy: [person.id] } },
      { action: 'withdrawn', detail: { url } },
    ]);
  });

  test('is written in Chinese, and regenerated from the template and list as they now are', async () => {
    const person = bot.newPerson();
    await person.says('帮我生成本周周报');
    expect(withButton(person, '发布').shows).toContain('本周概要');
    await person.runs('/todo 迁移特征管道');
    await person.runs('/todo done 1');
    writeFileSync(join(skill, 'templates/zh.md'), '# 本周\n\n## 干了什么\n\n{{todos}}\n');
    await presses(bot, person, '重新生成');
    const preview = withButton(person, '发布');
    expect((await versionsOf(bot, numberOf(preview)))[1]).toBe('# 本周\n\n## 干了什么\n\n- 迁移特征管道\n');
    expect(await presses(bot, person, '发布')).toContain('已将《本周》版本 2 发布到');
  });

  test('asked for in a channel stays private, and with a time is a to-do', async () => {
    const [person, colleague] = [bot.newPerson(), bot.newPerson()];
    const room = newChannel([person, colleague]);
    await person.says(`@errand write my weekly report`, { channel: room.id });
    const draft = numberOf(withButton(person, 'Publish'));
    expect(colleague.sees({ channel: room.id })).toEqual([]);
    expect((await colleague.runs(`/errand drafts ${draft}`)).shows).toContain('no draft of that number');

    await person.says('write the weekly report tomorrow 10am');
    expect(await listOf(person)).toMatch(/write the weekly report/i);
  });
});

describe('editing', () => {
  test('a long draft goes section by section, and loses nothing', async () => {
    const person = bot.newPerson();
    await person.says('document long');
    const preview = withButton(person, 'Edit');
    const draft = numberOf(preview);
    expect(await opensForm(person, preview, 'Edit')).toContain('Appendix (part 2)');
    await submits(person, { part3: '## Risks\n\nNone that we know of.' });
    const [first, second] = await versionsOf(bot, draft);
    expect(second).toBe(first?.replace('Training is slower.', 'None that we know of.'));
  });

  test('two people at once are merged, and the loser of a conflict keeps their text', async () => {
    const [author, colleague] = [bot.newPerson(), bot.newPerson()];
    const room = newChannel([author, colleague]);
    const { draft } = await drafts(author, 'document', room.id);
    const bothOpen = async () => {
      for (const person of [author, colleague]) await opensForm(person, withButton(person, 'Edit', room.id), 'Edit');
    };
    await bothOpen();
    await Promise.all([
      submits(author, { part1: REVIEW.replace('slower', 'much slower') }),
      submits(colleague, { part1: REVIEW.replace('Run it again', 'Ship it') }),
    ]);
    await bot.idle();
    expect(withButton(author, 'Publish', room.id).shows).toContain('version 3');
    const merged = REVIEW.replace('slower', 'much slower').replace('Run it again', 'Ship it');
    expect((await versionsOf(bot, draft)).at(-1)).toBe(merged);

    await bothOpen();
    await submits(author, { part1: merged.replace('Ship it', 'Wait') });
    await submits(colleague, { part1: merged.replace('Ship it', 'Ship it today') });
    expect((await versionsOf(bot, draft)).at(-1)).toContain('- Wait');
    expect(withButton(colleague, 'Use my text', room.id).shows).toContain('Ship it today');
    await presses(bot, colleague, 'Use my text', room.id);
    expect((await versionsOf(bot, draft)).at(-1)).toBe(merged.replace('Ship it', 'Ship it today'));

    await bot.slack.click({ user: colleague.id, message: withButton(colleague, 'Publish', room.id), label: 'Publish' });
    await until(() => everything(colleague.sees()).includes('Only the person who asked'), 'an answer to the colleague');
    expect(await publicationsOf(bot, draft)).toEqual([]);
  });

  test('in words, with diff and roll back; what needs a model says how to edit', async () => {
    const person = bot.newPerson();
    const { preview, draft } = await drafts(person);
    await writes(person, preview, 'replace "slower" with "a little slower"');
    await writes(person, preview, 'remove the next steps section');
    expect(await writes(person, preview, 'diff')).toContain('-- Run it again');
    expect(await writes(person, preview, 'replace "absent" with "x"')).toContain('does not contain “absent”');
    expect(await writes(person, preview, 'make it shorter')).toContain('Press Edit');
    await writes(person, preview, 'roll back to version 1');
    expect((await versionsOf(bot, draft)).map((text) => text === REVIEW)).toEqual([true, false, false, true]);
    expect(await writes(person, preview, 'versions')).toContain('rolled back');

    await writes(person, preview, 'remind me to fix the chart tomorrow 3pm');
    expect(await listOf(person)).toMatch(/fix the chart/i);
  });

  test('a cancelled draft is kept, found, and opened again after a restart', async () => {
    const person = bot.newPerson();
    const { draft } = await drafts(person);
    await presses(bot, person, 'Cancel');
    const found = await searchDrafts(bot.db, { workspace: bot.slack.teamId, person: person.id }, 'slower training');
    expect(found.map(({ number }) => number)).toEqual([draft]);
    await person.runs('/errand drafts');
    await presses(bot, person, 'Open');
    await bot.stop();
    await bot.start();
    expect(await presses(bot, person, 'Publish')).toContain('Published “Review of DIN”, version 1');
  });

  test('exports are uploaded to the thread', async () => {
    const person = bot.newPerson();
    const { preview } = await drafts(person);
    await presses(bot, person, 'Export Markdown');
    expect(lastUpload(bot, person).content.toString()).toBe(REVIEW);
    await writes(person, preview, 'export as Word');
    expect(lastUpload(bot, person).name).toMatch(/^Review-of-DIN-v1-\w+\.docx$/);
    expect(person.sees({ channel: person.dm }).every(({ thread_ts }) => thread_ts === preview.thread_ts)).toBe(true);
  });
});

describe('publishing', () => {
  test('is refused with the line, until the text is right or the figure is confirmed', async () => {
    const person = bot.newPerson();
    const { draft } = await drafts(person);
    const secret = `ghp_${'a1B2c3'.repeat(6)}`;
    const wrong = REVIEW.replace('0.6674 [1]', '0.7 [2]').replace('## Risks', '## Other').replace('again', secret);
    expect(await retypes(person, wrong.replace('0.7', '0.71'))).toContain('Publish will be refused');
    const refusal = await presses(bot, person, 'Publish');
    for (const part of [
      'Not published',
      'Line 5: 0.71',
      'Line 5: [2]',
      'Line 13 holds a secret',
      '“Risks” is missing',
    ]) {
      expect(refusal).toContain(part);
    }
    expect(everything(person.sees())).not.toContain(secret);

    await retypes(person, REVIEW.replace('0.6674', '0.71'));
    await presses(bot, person, 'Publish');
    expect(await publicationsOf(bot, draft)).toEqual([]);
    await presses(bot, person, 'Confirm figures');
    expect(await presses(bot, person, 'Publish')).toContain('Published “Review of DIN”, version 3');
    expect(await auditOf(bot, person)).toMatchObject([
      { action: 'confirmed_figure', detail: { figures: [{ figure: '0.71' }] } },
      { action: 'published' },
    ]);
  });

  test("a person's own link is refused until they keep it, on the record; an unread source never passes", async () => {
    const person = bot.newPerson();
    const { draft } = await drafts(person);
    const link = 'https://board.example/din';
    const linked = REVIEW.replace('Run it again', `Watch ${link}`);
    await retypes(person, `${linked}\n## Sources\n\n- https://made.example/up\n`);
    expect(await presses(bot, person, 'Publish')).toContain(`Line 13: ${link}`);
    await presses(bot, person, 'Keep links');
    const refusal = await presses(bot, person, 'Publish');
    expect(refusal).toContain('Line 17: https://made.example/up');
    expect(refusal).not.toContain('Line 13');

    expect(await retypes(person, linked)).toContain(`Line 13: ${link}`);
    await presses(bot, person, 'Keep links');
    await presses(bot, person, 'Publish');
    expect(await auditOf(bot, person)).toMatchObject([
      { detail: { version: 2, figures: [{ figure: link }] } },
      { detail: { version: 3, figures: [{ figure: link }] } },
      { action: 'published', detail: { draft } },
    ]);
  });

  test('to a channel needs membership; a later version replaces the post, and withdrawing blanks it', async () => {
    const [person, reader] = [bot.newPerson(), bot.newPerson()];
    const [room, closed] = [newChannel([person, reader]), newChannel([reader])];
    const { preview, draft } = await drafts(person);
    await writes(person, preview, `publish to <#${closed.id}|${closed.name}>`);
    expect(await presses(bot, person, 'Publish')).toContain('only to a channel that you are in');
    await writes(person, preview, `publish to <#${room.id}|${room.name}>`);
    await presses(bot, person, 'Publish');
    const posts = () => reader.sees({ channel: room.id }).map(({ shows }) => shows);
    expect(posts()).toEqual([expect.stringContaining('Training is slower.')]);
    expect((await publicationsOf(bot, draft))[0]?.url).toContain(room.id);

    expect(await writes(person, preview, 'replace "slower" with "faster"')).toContain(
      'since version 1, which was published',
    );
    await presses(bot, person, 'Publish');
    await writes(person, preview, 'withdraw');
    await presses(bot, person, 'Approve');
    expect(posts()).toEqual([expect.stringContaining('replaced by its version 2'), 'This document was withdrawn.']);
    expect(reader.sees({ channel: closed.id })).toEqual([]);
  });

  test('the same version again makes no second publication', async () => {
    const person = bot.newPerson();
    const { draft } = await drafts(person);
    await presses(bot, person, 'Publish');
    await person.runs(`/errand drafts ${draft}`);
    await presses(bot, person, 'Publish');
    expect(await publicationsOf(bot, draft)).toHaveLength(1);
    expect(await auditOf(bot, person)).toHaveLength(1);
  });

  test('the tool itself refuses a version that is no longer current, or not approved', async () => {
    const person = bot.newPerson();
    const { preview, draft } = await drafts(person);
    await writes(person, preview, 'replace "slower" with "faster"');
    const caller = { workspace: bot.slack.teamId, person: person.id, zone: 'UTC', channel: null, traceId: '' };
    const call = { db: bot.db, chat: {} as Chat, caller, key: 'key', now: bot.clock.now() };
    const send = (version: number) =>
      publish({ folder, wakeOutbox() {} }, call, { draft, version, destination: { kind: 'folder' }, language: 'en' });
    await expect(send(1)).rejects.toMatchObject({ code: 'not_current' });
    await expect(send(2)).rejects.toMatchObject({ code: 'not_approved' });
  });

  test('cannot be reached by /errand tool, and nobody is asked first', async () => {
    const person = bot.newPerson();
    const { draft } = await drafts(person);
    const args = { draft, version: 1, destination: { kind: 'folder' }, language: 'en' };
    const calls = [
      `publish.publish ${JSON.stringify(args)}`,
      `publish.withdraw {"draft": ${draft}, "publication": "x", "language": "en"}`,
      `drafts.approve {"draft": ${draft}, "version": 1, "approver": "${person.id}"}`,
    ];
    for (const call of calls) {
      expect((await person.runs(`/errand tool ${call}`)).shows).toContain('only called for an approved draft');
    }
    expect(await publicationsOf(bot, draft)).toEqual([]);
  });
});
