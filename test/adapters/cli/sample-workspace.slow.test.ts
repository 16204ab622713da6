import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import type { Browser } from 'playwright-core';
import { freePort } from '../../../bench/processes.ts';
import { openChromium, withoutChromium } from '../../support/chromium.ts';
import { CLI, launch } from '../../support/process.ts';

const home = mkdtempSync(join(tmpdir(), 'errand-samples-'));
let errand: ReturnType<typeof launch>;
let browser: Browser;

afterAll(async () => {
  await browser?.close();
  await errand?.kill('SIGTERM');
  rmSync(home, { recursive: true });
});

(withoutChromium ? test.skip : test)(
  'from a first start, the suggested messages fire an alert and run the sample runbook',
  async () => {
    // The sample alert is sent to Errand's own port, so that must be known beforehand.
    errand = launch([CLI, 'start'], { ERRAND_HOME: home, PORT: String(await freePort()), ERRAND_SANDBOX_PORT: '0' });
    const [, url] = await errand.prints(/Open (http\S+)/);
    browser = await openChromium();
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    await page.goto(url);
    const thread = page.getByRole('region', { name: 'Thread' });
    const press = (name: string) => page.getByRole('button', { name, exact: true }).last().click();
    const open = (name: string) => page.getByRole('navigation').getByRole('button', { name }).click();

    await press('Patch web-2 in staging');
    await press('Approve');
    await thread.getByText('web-2 answers 503').first().waitFor();
    await press('Roll back');
    await thread.getByText('Undone: Install, Drain.').last().waitFor();

    await press('Fire a test alert');
    await thread.getByText('Look in #team').waitFor();
    await open('team');
    await page.getByText('Firing: NodeNeedsPatch').waitFor();
    await press('Patch web-2 in prod');
    await page.getByRole('button', { name: /\d repl/ }).click();
    await thread.getByRole('button', { name: 'Approve', exact: true }).waitFor();
    expect(await thread.innerText()).toMatch(/Shanghai teammate.*Berlin teammate|Berlin teammate.*Shanghai teammate/);

    await open('Errand');
    await page.getByRole('textbox', { name: 'Message' }).fill('Resolve the test alert');
    await page.keyboard.press('Enter');
    await open('team');
    await page.getByText('Resolved: NodeNeedsPatch').first().waitFor();
    expect(await page.getByRole('button', { name: 'Patch web-2 in prod' }).count()).toBe(0);
  },
  180_000,
);
