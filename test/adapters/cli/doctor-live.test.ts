import { afterEach, expect, test } from '@jest/globals';
import type { Finding } from '../../../src/adapters/cli/checkup/finding.ts';
import { checkLive } from '../../../src/adapters/cli/checkup/live.ts';
import { checkSlack } from '../../../src/adapters/cli/checkup/slack.ts';
import { buildManifest, scopesFor } from '../../../src/adapters/slack/manifest.ts';
import { type Sandbox, startSandbox } from '../../../src/dev/sandbox/index.ts';
import { checkConfig, readSettings } from '../../../src/wiring/config.ts';
import { slackEnv } from '../../support/process.ts';

const ADMIN = 'U0BERLIN';
const SCOPES = scopesFor(checkConfig({}, '/errand.yaml'));
const without = (start: string) => SCOPES.filter((scope) => !scope.startsWith(start));

let slack: Sandbox;
afterEach(() => slack.close());

const settings = (config: object = { admins: [ADMIN] }) => ({
  ...readSettings(slackEnv(slack)),
  ...checkConfig(config, '/errand.yaml'),
});
const troubles = (findings: Finding[]) =>
  findings
    .filter(({ status }) => status !== 'ok')
    .map(({ status, check, detail, fix }) => `${status} ${check}: ${detail} ${fix}`);
const live = async (config?: object, member?: string) =>
  troubles(await Array.fromAsync(checkLive(settings(config), member)));

test("every kind of message reaches the admin's DM, within Slack's rate limits", async () => {
  slack = await startSandbox();
  slack.install(buildManifest('Errand', null, SCOPES, true));
  expect(await live()).toEqual([]);
  const messages = slack.messages();
  expect(new Set(messages.map(({ channel }) => channel))).toEqual(new Set([slack.dmChannel(ADMIN)]));
  expect(new Set(messages.flatMap(({ blocks = [] }) => blocks.map(({ type }) => type)))).toEqual(
    new Set(['section', 'context', 'header', 'rich_text', 'divider', 'actions', 'table', 'context_actions']),
  );
  expect(messages).toEqual(
    expect.arrayContaining(
      [{ agentStatus: 'active' }, { stream: 'completed' }, { ephemeralTo: ADMIN }, { files: [expect.anything()] }].map(
        (kind) => expect.objectContaining(kind),
      ),
    ),
  );
});

test('each refusal is reported with its cause, and the other kinds are still tried', async () => {
  slack = await startSandbox({ limits: false, agentFeatures: false });
  slack.install(buildManifest('Errand', null, without('files:write')));
  slack.fail({ method: 'chat.update', kind: 'error', error: 'cant_update_message' });
  expect(await live()).toEqual(
    [
      /^fail Live edit: .*cant_update_message/,
      /^fail Live upload: .*missing_scope.*Add the scope files:write/,
      /^warn Live feedback buttons: .*invalid_blocks.*unsupported type: context_actions/s,
      /^warn Live agent status: .*missing_scope.*manifest --agent/,
      /^warn Live stream: .*feature_disabled/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.each([
  [{ method: 'files.getUploadURLExternal', kind: 'error', error: 'missing_scope' }, /upload: .*scope files:write/],
  [{ method: 'chat.postMessage', kind: 'error', error: 'messages_tab_disabled' }, /post: .*App Home.*Messages Tab/],
  [{ method: 'chat.update', kind: 'error', error: 'cant_update_message' }, /edit: .*allow editing/],
  [{ method: 'chat.delete', kind: 'http_500' }, /deletion: .*500.*fault is Slack's/],
  [{ method: 'chat.getPermalink', kind: 'error', error: 'never_heard_of' }, /permalink: .*errand manifest/],
] as const)('%j gets the fix that suits it', async (fault, fix) => {
  slack = await startSandbox({ limits: false });
  slack.fail(fault);
  expect(await live()).toEqual([expect.stringMatching(fix)]);
});

test('a stream that refuses more text is stopped all the same', async () => {
  slack = await startSandbox({ limits: false });
  slack.fail({ method: 'chat.appendStream', kind: 'error', error: 'access_denied' });
  expect(await live({}, ADMIN)).toEqual([expect.stringMatching(/^warn Live stream: .*access_denied/)]);
  expect(slack.messages().flatMap(({ stream }) => stream ?? [])).toEqual(['completed']);
});

test.each([
  [undefined, /no admin.*--live YOUR_MEMBER_ID/],
  ['C0GENERAL', /"C0GENERAL" is no member id/],
  ['U0NOBODY', /user_not_found.*member id/],
])('with %s to write to, it sends nothing and says why', async (member, cause) => {
  slack = await startSandbox();
  expect(await live({}, member)).toEqual([expect.stringMatching(cause)]);
  expect(slack.messages()).toEqual([]);
});

test('an app without the scopes for group DMs gets only a warning', async () => {
  slack = await startSandbox();
  slack.install(buildManifest('Errand', null, without('mpim:')));
  expect(troubles(await checkSlack(settings()))).toEqual([expect.stringMatching(/^warn Slack scopes: .*group DMs/)]);
});
