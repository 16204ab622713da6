import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { calls, type Stage, setStage } from '../../features/assistant/stage.ts';
import type { Teammate } from '../../support/bot.ts';
import { ADMIN, joins, onRecord } from './support.ts';

let stage: Stage;

const config = {
  admins: [ADMIN],
  models: { prices: { 'openai/scripted': { input: 1000, output: 1000 } }, limits: { dollars: 100 } },
  access: {
    spending: {
      person: { day: { tokens: 1000 } },
      people: { [ADMIN]: { day: { tokens: 9000 } }, U0NONE: { day: { tokens: 0 } } },
      workspace: { month: { dollars: 5 } },
      zone: 'Europe/Berlin',
    },
  },
};

function asks(person: Teammate, tokens: number) {
  stage.model.will({ text: 'Scattering.', usage: { input: tokens - 1, output: 1 } });
  return person.says('why is the sky blue?');
}

beforeAll(async () => {
  stage = await setStage({ config });
});
afterAll(() => stage.close());
afterEach(() => stage.model.verify());

test('past their limit a person is told until when, keeps the rules, and has the model back the next day', async () => {
  const { bot } = stage;
  const person = bot.newPerson();
  expect((await asks(person, 1000)).shows).toContain('Scattering.');
  // Midnight in Berlin, on the person's clock in New York.
  expect((await person.says('why is the sea salty?')).shows).toContain(
    'Your daily limit on spending (1,000 tokens) is used up, so I cannot use a model until Mon, Oct 19 18:00.',
  );
  expect(await onRecord(bot, person)).toEqual(['refused assistant limit']);
  expect((await person.says('Buy milk tomorrow')).shows).toContain('Buy milk');
  await person.says('done with buy milk');
  const weekly = await person.answersTo(() => person.says('draft my weekly report'));
  expect(weekly.map(({ shows }) => shows).join()).toMatch(/Your daily limit[\s\S]*Publish/);

  const { shows } = await person.runs('/errand cost');
  expect(shows).toContain(
    'Your daily limit: 1,000 tokens\n1,000 tokens so far  ·  used up  ·  starts again Mon, Oct 19 18:00',
  );
  expect(shows).toContain('The workspace’s monthly limit: $5.00\nstarts again');
  await bot.travelTo('2026-10-19T22:00:01Z');
  expect((await asks(person, 10)).shows).toContain('Scattering.');
});

test('a limit of nothing allows no call', async () => {
  expect((await joins(stage.bot, 'U0NONE').says('why is the sky blue?')).shows).toContain('is 0 tokens');
});

test('the workspace’s limit stops everyone, even in the middle of a task, until the month is over', async () => {
  const { bot, model } = stage;
  const admin = joins(bot, ADMIN);
  expect((await asks(admin, 3000)).shows).toContain('Scattering.');
  model.will({ ...calls('files.list'), usage: { input: 1000, output: 0 } });
  const usedUp = 'The workspace’s monthly limit on spending ($5.00) is used up';
  expect((await admin.says('why is the sea salty?')).shows).toContain(usedUp);
  expect((await bot.newPerson().says('why is the sea salty?')).shows).toContain(usedUp);
  expect((await admin.runs('/errand cost')).shows).toContain('$5.04 so far  ·  used up');
  await bot.travelTo('2026-10-31T23:00:01Z');
  expect((await asks(admin, 10)).shows).toContain('Scattering.');
});
