import { expect, test } from '@jest/globals';
import { forEachRelease } from './open-release.ts';

forEachRelease('0.1.0', (opened) => {
  test('an approval, a list, a fact, a draft, a reminder and a schedule go on', async () => {
    const { bot } = opened;
    await bot.approves('stale ticket');
    expect(bot.closed.filter((title) => title === 'stale ticket')).toHaveLength(1);
    expect(await bot.says('show my to-dos')).toContain('oat milk');
    expect(await bot.runs('memory')).toContain('DeepFM');
    expect(await bot.runs('drafts')).toMatch(/weekly report/i);
    expect(await bot.runs('drafts 1')).not.toContain('⚠️');
    expect(await bot.presses('Publish', 'Draft 1, version 1')).toContain('Published “Weekly report');
    const due = await bot.travelTo('2026-10-20T19:00:05Z');
    expect(due).toContain('call the vendor');
    expect(due).toContain('find nightly');
  });
});
