import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { connect } from '../../servers/experiments/support.ts';
import type { Bot } from '../../support/bot.ts';
import { useBot } from '../todos/support.ts';
import { draftOn } from './support.ts';

const corpus = process.env.ERRAND_CORPUS;
const AT_ONCE = 5;

(corpus ? describe : describe.skip)('real runs (skipped without ERRAND_CORPUS)', () => {
  const experiments = { sources: [{ type: 'files', path: join(corpus ?? '', 'experiments') }], baseline: 'DeepFM' };
  let bot: Bot;
  useBot(
    (started) => {
      bot = started;
    },
    { config: { experiments } },
  );

  test('the untouched review of each passes the publish check, in both languages', async () => {
    const { runs } = await (await connect(experiments))('runs', { limit: 1000 });
    expect(runs.length).toBeGreaterThan(AT_ONCE);
    // A baseline is reviewed only on its own.
    for (const { id } of runs.filter(({ name }) => name.startsWith('DeepFM')))
      await draftOn(bot, `/errand review "${id}"`);
    for (let at = 0; at < runs.length; at += AT_ONCE) {
      const ids = runs.slice(at, at + AT_ONCE).map(({ id }) => `"${id}"`);
      for (const words of ['', '帮我复盘 ']) {
        expect(await draftOn(bot, `/errand review ${words}${ids.join(' ')}`)).toMatch(words ? /^# 实验/ : /^# Exp/);
      }
    }
  }, 180_000);
});
