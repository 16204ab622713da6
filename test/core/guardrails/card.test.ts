import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { calls, plan, type Stage, setStage } from '../../features/assistant/stage.ts';
import { everything, GENERAL } from '../../support/bot.ts';

const KEY = `ghp_${'a1'.repeat(18)}`;

let stage: Stage;
beforeAll(async () => {
  stage = await setStage();
});
afterAll(() => stage.close());

test("secrets and personal data in a model's step titles or a write's label are not on a channel's card", async () => {
  const person = stage.bot.newPerson();
  const call = { tool: 'files.write', args: { path: 'key.md', content: KEY } };
  stage.model.will(
    { calls: [plan([`Keep ${KEY}`, 'Copy it', 'Mail buyer@example.com']), call] },
    calls('files__write', { path: 'copy.md', content: 'a copy' }),
    'One is kept.',
  );
  const asked = await person.clicks(await person.says('@errand is the key on file?', { channel: GENERAL }), 'Approve');
  expect(person.sees()[0]?.shows).toContain('○ 3. Mail [email]');

  await person.clicks(asked, 'Reject');
  expect(everything(person.sees())).toMatch(/1\. Keep \[hidden\].*What was changed.*content: \[hidden\]/s);
  expect(JSON.stringify(person.sees())).not.toContain('ghp_');
});
