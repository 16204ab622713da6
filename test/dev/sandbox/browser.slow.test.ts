import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import type { Browser } from 'playwright-core';
import { startBot } from '../../support/bot.ts';
import { openChromium, withoutChromium } from '../../support/chromium.ts';
import { startModelServer } from '../../support/model-server.ts';
import { launch } from '../../support/process.ts';

const home = mkdtempSync(join(tmpdir(), 'errand-browser-'));
let errand: ReturnType<typeof launch>;
let browser: Browser;

afterAll(async () => {
  await browser?.close();
  await errand?.kill('SIGTERM');
  rmSync(home, { recursive: true });
});

(withoutChromium ? test.skip : test)(
  'from a first start: write, watch the steps, list, get the digest, and delete by approval',
  async () => {
    errand = launch(['bin/errand.js', 'start'], { ERRAND_HOME: home, PORT: '0', ERRAND_SANDBOX_PORT: '0' });
    const [, url] = await errand.prints(/Open (http\S+)/);
    browser = await openChromium();
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.goto(url);

    const thread = page.getByRole('region', { name: 'Thread' });
    const shot = (name: string) => page.screenshot({ path: `test-output/${name}.png` });
    const write = async (text: string) => {
      await page.getByRole('textbox', { name: 'Message' }).fill(text);
      await page.keyboard.press('Enter');
    };

    await write('Prepare the weekly report tomorrow 10am, high priority');
    await thread.getByText('✓ Set reminder').waitFor();
    expect(await thread.innerText()).toMatch(
      /10:00 \(America\/New_York\).*High priority.*Reminder .* 09:30.*Understand.*Check.*Create/s,
    );
    await shot('1-receipt');

    await write('/todo list');
    await page.getByText('Open to-dos').waitFor();
    await write('/todo digest now');
    await page.getByText('Your plan for').waitFor();
    await shot('2-digest');
    await write('/todo delete weekly report');
    await page.getByRole('button', { name: 'Cancel', exact: true }).waitFor();
    await shot('3-approval');
    await page.getByRole('button', { name: 'Delete', exact: true }).click();
    await page.getByText('Deleted', { exact: true }).waitFor();
    await write('/todo list');
    await page.getByText('Nothing on the list').waitFor();

    // What is typed right after a switch must not go out as the person before.
    await page.route(/feed\?user=U0SHANGHAI/, (route) => void setTimeout(() => route.continue(), 1000));
    await page.getByLabel('Person').selectOption('U0SHANGHAI');
    await write('明天上午 10 点开会，需要准备项目周报材料，优先级高');
    await thread.getByText('✓ 设置提醒').waitFor();
    expect(await thread.innerText()).toMatch(/10:00 \(Asia\/Shanghai\).*优先级高.*提醒 .* 09:30/s);
    await shot('4-chinese');

    const box = page.getByRole('textbox', { name: 'Message' });
    const replyBox = page.getByRole('textbox', { name: 'Reply' });
    const hasCursor = (name: string) => page.locator(`textarea[aria-label="${name}"]:focus`).waitFor();
    const opens = (name: string) => page.locator('.channel-link', { hasText: name }).click();
    // The thread opened by itself, so the cursor stays where it was.
    await hasCursor('Message');
    await box.fill('half a thought');
    await opens('team');
    expect(await box.inputValue()).toBe('');
    await write('The lease runs out in May');
    const lease = page.getByRole('article').filter({ hasText: 'The lease runs out' }).first();
    await lease.hover();
    await lease.getByRole('button', { name: 'Answer in a thread' }).click();
    await hasCursor('Reply');
    await page.keyboard.type('who signs');
    await page.reload();
    expect(await replyBox.inputValue()).toBe('who signs');
    await page.getByLabel('Person').selectOption('U0BERLIN');
    await page.getByPlaceholder('Write in #team').waitFor();
    expect(await replyBox.inputValue()).toBe('');

    await lease.hover();
    await lease.getByRole('button', { name: 'Make a to-do' }).click();
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('Added', { exact: true }).waitFor();
    await opens('Errand');
    await write('/todo list');
    await page.getByRole('link', { name: 'Message' }).click();
    await thread.getByText('The lease runs out in May').waitFor();
    await page.getByPlaceholder('Write in #team').waitFor();
    expect(page.context().pages()).toHaveLength(1);

    await opens('Errand');
    await write('help');
    await thread.getByRole('button', { name: 'To-dos' }).waitFor();
    await shot('5-help');
    await page.getByLabel('Person').selectOption('U0SHANGHAI');
    expect(await box.inputValue()).toBe('half a thought');
    expect(errors).toEqual([]);
  },
  180_000,
);

(withoutChromium ? test.skip : test)('an answer streams under a status, and Stop ends both', async () => {
  const model = await startModelServer();
  const bot = await startBot({ env: model.env() });
  try {
    model.will({ pieces: ['A mutex has one owner. ', new Promise(() => {})] });
    browser ??= await openChromium();
    const page = await browser.newPage();
    await page.goto(bot.slack.url);
    await page.getByRole('textbox', { name: 'Message' }).fill('what is a mutex?');
    await page.keyboard.press('Enter');

    const thread = page.getByRole('region', { name: 'Thread' });
    await thread.getByText('writing…').waitFor();
    expect(await thread.innerText()).toMatch(/A mutex has.*Errand is working…/s);
    await thread.getByRole('button', { name: 'Stop' }).click();
    await thread
      .getByText(/cancelled/i)
      .first()
      .waitFor();
    await thread.getByText('Errand is working…').waitFor({ state: 'hidden' });
    await thread.getByText('writing…').waitFor({ state: 'hidden' });
  } finally {
    await bot.close();
    await model.close();
  }
});
