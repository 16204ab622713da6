import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { everything, TEAM } from '../../../support/bot.ts';
import { PERSON, RELEASES } from '../release-bot.ts';
import { forEachRelease } from './open-release.ts';
import { ANN, BOB, CY, HANDED_OUT, type HandedOut, LONG_FILE, presses, sealingKey } from './workplace.ts';

forEachRelease('0.2.0', (opened) => {
  const handedOut = () =>
    sealingKey.open<HandedOut>(readFileSync(join(RELEASES, opened.release, HANDED_OUT), 'utf8'), HANDED_OUT);

  test('a file that Slack refused comes once and whole, and an undelivered reminder is still counted', async () => {
    const { person, slack } = opened.bot;
    const files = person(ANN)
      .sees()
      .flatMap(({ files = [] }) => files.filter(({ name }) => name === 'log.txt'));
    expect(files.map(({ id }) => slack.fileContent(id).toString() === LONG_FILE)).toEqual([true]);
    expect((await person(PERSON).runs('/errand status')).shows).toMatch(/Undelivered.*1 message.*user_disabled/s);
  });

  test('a calendar feed answers at its address', async () => {
    const feed = await (await fetch(opened.bot.url + handedOut().calendarPath)).text();
    expect(feed.match(/SUMMARY:.*/g)?.sort()).toEqual(['SUMMARY:book the venue', 'SUMMARY:review the budget']);
  });

  test('an API token has its scopes and no others', async () => {
    const headers = { authorization: `Bearer ${handedOut().apiToken}`, 'content-type': 'application/json' };
    const api = `${opened.bot.url}/api/v1`;
    expect((await fetch(`${api}/tasks`, { headers })).status).toBe(200);
    expect((await fetch(`${api}/ask`, { headers, method: 'POST', body: '{"text": "add milk"}' })).status).toBe(403);
  });

  test('the asker hears when an open offer is accepted, and when an accepted one is done', async () => {
    const [ann, bob, cy] = [ANN, BOB, CY].map(opened.bot.person);
    const hears = async (act: () => Promise<unknown>) => everything(await ann.answersTo(act));
    expect(await hears(() => presses(cy, 'Accept', 'review the budget'))).toMatch(/accepted.*review the budget/s);
    expect(await hears(() => bob.runs('/todo done review the budget'))).toMatch(
      /(?:done|finished).*review the budget/s,
    );
  });

  test('a channel’s to-do keeps its assignee', async () => {
    expect((await opened.bot.person(BOB).runs('/todo team mine', TEAM)).shows).toContain('book the venue');
  });

  test('a rota passes over whoever is out, and their reminder is held until they are back', async () => {
    const { person, travelTo } = opened.bot;
    const onCall = async () => (await person(ANN).says('who is on call?')).shows;
    const cyHears = async (time: string) => everything(await person(CY).answersTo(() => travelTo(time)));
    expect(await onCall()).toContain('@bob is on call');
    expect(await cyHears('2026-10-20T11:00:00Z')).not.toContain('water the plants');
    expect(await onCall()).toContain('@ann is on call');
    expect(await cyHears('2026-10-22T11:00:00Z')).toContain('water the plants');
  });
});
