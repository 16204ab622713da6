import { expect, test } from '@jest/globals';
import { WebClient } from '@slack/web-api';
import { Conversation } from '../../../src/dev/drill/conversation.ts';
import { mayAnswerCommand } from '../../../src/dev/drill/reflexes.ts';
import { readScenario } from '../../../src/dev/drill/scenario.ts';
import type { Stage } from '../../../src/dev/drill/stage/stage.ts';
import { startSandbox } from '../../../src/dev/sandbox/index.ts';

test('an open stream and a thread’s status both show that Errand is at work', async () => {
  const slack = await startSandbox({ retryDelaysMs: [] });
  try {
    const stage = { slack, addPerson: (person) => void slack.addPerson(person) } as Stage;
    const dm = new Conversation(stage, 1, readScenario('decisions', {}));
    const client = new WebClient(slack.botToken, { slackApiUrl: slack.apiUrl });
    const channel = slack.dmChannel(dm.person);
    const { ts: thread_ts } = await client.chat.postMessage({ channel, text: 'Hello' });
    expect(dm.stillBusy()).toBeNull();

    await client.agents.sessions.setStatus({ channel_id: channel, thread_ts, status: 'processing' });
    const { ts } = await client.chat.startStream({ channel, thread_ts, markdown_text: 'You decided' });
    expect(dm.stillBusy()).toContain('still streaming');
    await client.chat.stopStream({ channel, ts, session_status: 'processing' });
    expect(dm.stillBusy()).toContain('at work');
    await client.agents.sessions.setStatus({ channel_id: channel, thread_ts, status: 'active' });
    expect(dm.stillBusy()).toBeNull();
  } finally {
    await slack.close();
  }
});

test.each([
  ['That has already been dealt with.', false],
  ['“Approve”: Nothing was saved: I could not reach my database or Slack. Please try again in a moment.', false],
  ['Nothing was saved: I could not reach my database or Slack. Please try again in a moment.', true],
  ['Ran drill.open_ticket', true],
])('whether "%s" may be the answer to a command: %s', (text, expected) => {
  expect(mayAnswerCommand({ text, buttons: [] })).toBe(expected);
});
