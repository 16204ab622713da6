import { expect, test } from '@jest/globals';
import { BERLIN, GENERAL, openSandbox } from './harness.ts';

const refused = (error: string) => ({ data: { error } });

async function inThread(options = {}) {
  const clock = { ms: Date.parse('2026-10-19T12:00:00Z') };
  const { sandbox, client } = await openSandbox({ now: () => new Date(clock.ms), ...options });
  const { ts: thread_ts } = await client.chat.postMessage({ channel: GENERAL, text: 'A question' });
  const recipient = { recipient_user_id: BERLIN, recipient_team_id: sandbox.teamId };
  const start = (more = {}) =>
    client.chat.startStream({ channel: GENERAL, thread_ts, markdown_text: 'One', ...recipient, ...more });
  const setStatus = (status: string) => client.agents.sessions.setStatus({ channel_id: GENERAL, thread_ts, status });
  return { clock, sandbox, client, start, setStatus };
}

test('a stream needs its recipient in a channel, takes no metadata, and cannot be edited until it dies', async () => {
  const { client, clock, start } = await inThread();
  await expect(start({ recipient_user_id: undefined })).rejects.toMatchObject(refused('missing_recipient_user_id'));
  await expect(start({ metadata: { event_type: 'x' } })).rejects.toMatchObject(refused('invalid_arguments'));
  const at = { channel: GENERAL, ts: (await start()).ts };
  await expect(client.chat.update({ ...at, text: 'Two' })).rejects.toMatchObject(refused('streaming_state_conflict'));

  clock.ms += 301_000;
  await expect(client.chat.appendStream({ ...at, markdown_text: ' more' })).rejects.toMatchObject(
    refused('message_not_in_streaming_state'),
  );
  expect(await client.chat.update({ ...at, text: 'Two' })).toMatchObject({ text: 'Two' });
});

test('the end of a stream resets the status, unless it names one', async () => {
  const { client, sandbox, start, setStatus } = await inThread();
  await setStatus('processing');
  await client.chat.stopStream({ channel: GENERAL, ts: (await start()).ts, session_status: 'processing' });
  expect(sandbox.messages()[0].agentStatus).toBe('processing');
  await client.chat.stopStream({ channel: GENERAL, ts: (await start()).ts });
  expect(sandbox.messages()[0].agentStatus).toBe('active');
});

test('twenty streams start in a minute', async () => {
  const { start } = await inThread({ limits: true });
  for (let count = 0; count < 20; count++) await start();
  await expect(start()).rejects.toMatchObject({ retryAfter: 60 });
});

test('a workspace without agent features refuses them', async () => {
  const { start, setStatus } = await inThread({ agentFeatures: false });
  await expect(start()).rejects.toMatchObject(refused('feature_disabled'));
  await expect(setStatus('processing')).rejects.toMatchObject(refused('feature_disabled'));
});
