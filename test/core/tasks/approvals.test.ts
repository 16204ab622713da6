import { expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { until } from '../../support/bot.ts';
import { bot, calls, HOUR, later, person, script, sees, titles, useEngine } from './support.ts';

useEngine();

const closing = (args = {}) => {
  script.middle = async (task) => (await task.call('tickets.close', { title: 'old', ...args })).text;
};

test('a destructive call waits, whatever the workflow claims, and only the approval supplies confirm', async () => {
  closing({ confirm: true });
  const approval = await person.says('run three');
  expect(approval.shows).toMatch(/Run tickets.close.*"title": "old"/s);
  expect(titles()).toEqual(['open one']);

  await person.clicks(approval, 'Approve');
  expect(calls[1].args).toEqual({ title: 'old', confirm: true });
  expect(calls[1].meta['errand/caller']).toMatchObject({ person: person.id, workspace: bot.slack.teamId });
  expect(person.sees().flatMap(buttonLabels)).toEqual(['Details', 'Details']);
});

test('a step that swallows the wait still waits', async () => {
  script.middle = async (task) => {
    await task.call('tickets.close', { title: 'old' }).catch(() => {});
    await task.call('tickets.open', { title: 'sneaked' }).catch(() => {});
  };
  expect(buttonLabels(await person.says('run three'))).toEqual(['Approve', 'Reject']);
  expect(titles()).toEqual(['open one']);
});

test('the button carries only an id, and two clicks at once decide it once', async () => {
  closing();
  const approval = await person.says('run three');
  const values = approval.blocks.flatMap((block) => block.elements ?? []).flatMap((element) => element.value ?? []);
  expect(values).toEqual([expect.stringMatching(/^[\da-f-]{36}$/), values[0]]);

  const click = () => bot.slack.click({ user: person.id, message: approval, label: 'Approve' });
  await Promise.all([click(), click()]);
  await Promise.all([sees(/already been dealt with/), sees(/close old/)]);
  expect(titles()).toEqual(['open one', 'close old']);
});

test('an approval covers the arguments that it showed, and no others', async () => {
  closing();
  const approval = await person.says('run three');
  closing({ title: 'another' });
  await person.clicks(approval, 'Approve');
  expect(buttonLabels(await sees(/"title": "another"/))).toEqual(['Approve', 'Reject']);
  expect(titles()).toEqual(['open one']);
});

test('a rejection holds even if the step, run again, no longer asks', async () => {
  closing();
  const approval = await person.says('run three');
  script.middle = (task) => task.call('tickets.open', { title: 'instead' });
  await person.clicks(approval, 'Reject');
  await sees(/The three: cancelled/);
  expect(titles()).toEqual(['open one']);
});

test('nobody but the requester decides an approval', async () => {
  closing();
  const approval = await person.says('run three');
  const { id: askId } = await bot.db.selectFrom('asks').select('id').orderBy('id', 'desc').executeTakeFirst();
  const colleague = bot.newPerson();
  const shared = { ...approval, channel: colleague.dm };
  await bot.slack.click({ user: colleague.id, message: shared, label: 'Approve' });
  await until(() => colleague.sees().some(({ shows }) => shows.includes('Only the person who asked')));
  expect((await bot.db.selectFrom('asks').select('status').where('id', '=', askId).executeTakeFirst()).status).toBe(
    'pending',
  );
});

test('an approval expires after seven days, in a new message, and its button then does nothing', async () => {
  closing();
  const approval = await person.says('run three');
  await bot.travelTo(later(167 * HOUR));
  expect(person.sees().flatMap(buttonLabels)).toContain('Approve');
  const before = new Set(person.sees().map(({ ts }) => ts));
  await bot.travelTo(later(2 * HOUR));
  expect(person.sees().filter(({ ts }) => !before.has(ts))).toMatchObject([
    { shows: expect.stringContaining('expired') },
  ]);
  expect((await person.clicks(approval, 'Approve')).shows).toContain('has expired');
  expect(titles()).toEqual(['open one']);
});
