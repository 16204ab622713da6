import { expect, test } from '@jest/globals';
import { TEAM } from '../../../support/bot.ts';
import { forEachRelease } from './open-release.ts';
import { ANN, BOB, CY, offering, presses, reportAlert, reportBuild } from './workplace.ts';

forEachRelease('0.2.0', (opened) => {
  test('a run has its first approval, and starts on another person’s', async () => {
    const { person, closed } = opened.bot;
    await presses(person(BOB), 'Approve', 'web-1');
    expect(closed).toEqual([]);
    await presses(person(CY), 'Approve', 'web-1');
    expect(closed).toEqual(['drain web-1', 'check web-1']);
  });

  test('a run that failed midway is rolled back', async () => {
    const { person, closed } = opened.bot;
    expect(await presses(person(ANN), 'Roll back')).toMatch(/Rolled back/i);
    expect(closed).toEqual(['undrain web-2']);
  });

  test('a person’s lock keeps a run out until they unlock it', async () => {
    const { person, closed } = opened.bot;
    const ann = person(ANN);
    await ann.says('@errand patch web-4 in lab', { channel: TEAM });
    expect(offering(ann, 'Retry').shows).toContain('lab is locked by @bob: database upgrade');
    await person(BOB).runs('/errand unlock lab', TEAM);
    await presses(ann, 'Retry');
    await presses(ann, 'Approve', 'web-4');
    expect(closed).toEqual(['drain web-4', 'check web-4']);
  });

  test('a webhook’s delivery is known when it comes again', async () => {
    expect([await reportBuild(opened.bot), await reportAlert(opened.bot, 'firing')]).toEqual(['repeat', 'repeat']);
  });

  test('a firing alert starts its run, and is resolved in its own message', async () => {
    const { bot } = opened;
    const ann = bot.person(ANN);
    const { ts } = offering(ann, 'Patch web-9 in edge');
    await presses(ann, 'Patch web-9 in edge');
    await presses(ann, 'Approve', 'web-9');
    expect(bot.closed).toEqual(['drain web-9', 'check web-9']);
    expect((await ann.runs('/errand alerts')).shows).toContain('DiskFull');
    expect(await reportAlert(bot, 'resolved')).toBe('saved');
    expect(ann.sees().find((message) => message.ts === ts).shows).toContain('Resolved: DiskFull');
  });

  test('a run that waits keeps its lock, and ends when its time has come', async () => {
    const { person, closed, travelTo } = opened.bot;
    const locks = async () => (await person(ANN).runs('/errand locks')).shows;
    expect(await locks()).toContain('canary');
    await travelTo('2026-10-19T17:10:00Z');
    expect(closed).toEqual(['check web-3']);
    expect(await locks()).not.toContain('canary');
  });
});
