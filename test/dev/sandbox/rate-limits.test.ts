import { expect, test } from '@jest/globals';
import { BERLIN, GENERAL, openSandbox, refusal } from './harness.ts';

async function limited() {
  const clock = { ms: Date.parse('2026-10-19T12:00:00Z') };
  return { clock, ...(await openSandbox({ limits: true, now: () => new Date(clock.ms) })) };
}

test('a method gets its calls for the minute, and the next is told how long to wait', async () => {
  const { client, clock } = await limited();
  await client.users.info({ user: BERLIN });
  clock.ms += 20_000;
  for (let call = 1; call < 100; call++) await client.users.info({ user: BERLIN });
  await expect(client.users.info({ user: BERLIN })).rejects.toMatchObject({ retryAfter: 40 });
  await client.conversations.info({ channel: GENERAL });

  clock.ms += 40_000;
  await client.users.info({ user: BERLIN });
  await expect(client.users.info({ user: BERLIN })).rejects.toMatchObject({ retryAfter: 20 });
});

test('a burst of posts closes that channel alone, and one a second goes on for ever', async () => {
  const { client, clock, sandbox } = await limited();
  const post = (channel: string) => client.chat.postMessage({ channel, text: 'hello' });
  for (let count = 0; count < 5; count++) await post(GENERAL);
  await expect(post(GENERAL)).rejects.toMatchObject({ retryAfter: 5 });
  for (let count = 0; count < 20; count++, clock.ms += 1000) await post('C0TEAM');
  expect(sandbox.messages({ channel: GENERAL })).toHaveLength(5);
});

test('posts are limited over the whole workspace too', async () => {
  const { client, sandbox } = await limited();
  const post = (count: number) => client.chat.postMessage({ channel: `C${count % 100}`, text: 'hello' });
  for (let n = 0; n < 100; n++) sandbox.addChannel({ id: `C${n}`, name: `c${n}`, members: [], botIsMember: true });
  for (let count = 0; count < 300; count++) await post(count);
  await expect(post(0)).rejects.toMatchObject({ retryAfter: 60 });
});

test('a standing refusal holds for every call of its method, until it is lifted', async () => {
  const { client, sandbox } = await openSandbox();
  const post = () => client.chat.postMessage({ channel: GENERAL, text: 'hello' });
  sandbox.setTrouble({ refusal: { method: 'chat.postMessage', error: 'team_added_to_org' } });
  for (const _ of [1, 2]) await expect(post()).rejects.toMatchObject(refusal('team_added_to_org'));
  await client.users.info({ user: BERLIN });
  sandbox.setTrouble({ refusal: null });
  await post();
  expect(sandbox.messages()).toHaveLength(1);
});
