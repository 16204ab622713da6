// Every address here leads to a server that this file started on loopback.
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { checkSlack } from '../../../src/adapters/cli/checkup/slack.ts';
import { buildManifest } from '../../../src/adapters/slack/manifest.ts';
import { type Sandbox, startSandbox } from '../../../src/dev/sandbox/index.ts';
import { readProxies } from '../../../src/lib/proxy/variables.ts';
import { hideSecrets } from '../../../src/lib/text/secrets.ts';
import { readSettings } from '../../../src/wiring/config.ts';
import { createCompanyTls } from '../../support/company-tls.ts';
import { describeWith } from '../../support/daemons.ts';
import { slackEnv } from '../../support/process.ts';

let slack: Sandbox;
beforeEach(async () => {
  slack = await startSandbox({ limits: false });
  slack.install(buildManifest('Errand', null));
});
afterEach(() => slack.close());

async function failures(env: Record<string, string> = {}) {
  const findings = await checkSlack(readSettings({ ...slackEnv(slack), ...env }));
  return findings.filter(({ status }) => status === 'fail').map(({ detail, fix }) => `${detail} ${fix ?? ''}`);
}

test('tokens of one app pass, and tokens of two are refused with both ids', async () => {
  expect(await failures({ SLACK_APP_TOKEN: 'xapp-1-A0ERRAND-1-sandbox' })).toEqual([]);
  expect(await failures({ SLACK_APP_TOKEN: 'xapp-1-A0OTHER-1-sandbox' })).toEqual([
    expect.stringMatching(/app A0OTHER.*app A0ERRAND.*from one app/),
  ]);
});

test('a 429 is waited out, and one that lasts long is named', async () => {
  for (const method of ['auth.test', 'apps.connections.open'])
    slack.fail({ method, kind: 'rate_limit', retryAfter: 1 });
  expect(await failures()).toEqual([]);
  slack.fail({ method: 'auth.test', kind: 'rate_limit', retryAfter: 600 });
  expect(await failures()).toEqual([expect.stringMatching(/limiting calls.*600 s/)]);
});

test("the advice on a proxy's password survives the hiding of secrets", () => {
  let advice = '';
  try {
    readProxies({ HTTPS_PROXY: 'http://me:a#b@127.0.0.1:1' });
  } catch (error) {
    advice = error.message;
  }
  expect(advice).toMatch(/percent-encoded.*%23/);
  expect(hideSecrets(advice)).toBe(advice);
});

describeWith('openssl')('under a private authority', () => {
  test('the fix is NODE_EXTRA_CA_CERTS', async () => {
    const tls = createCompanyTls();
    try {
      const found = await failures({ SLACK_API_URL: (await tls.secure(slack.apiUrl)).href });
      expect(found).toEqual(Array(2).fill(expect.stringMatching(/certificate.*Set NODE_EXTRA_CA_CERTS/)));
    } finally {
      tls.close();
    }
  });
});
