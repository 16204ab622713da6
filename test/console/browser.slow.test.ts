import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import type { Browser, Page } from 'playwright-core';
import { documents, numberOf, REVIEW, versionsOf, withButton } from '../features/drafts/support.ts';
import { type Bot, startBot, type Teammate } from '../support/bot.ts';
import { openChromium, withoutChromium } from '../support/chromium.ts';
import { addCopies } from './history.ts';
import { flaky, linkFor, signIn } from './support.ts';

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';

(withoutChromium ? describe.skip : describe)('the console in a browser', () => {
  let bot: Bot;
  let browser: Browser;
  let page: Page;
  let me: Teammate;
  let troubles: string[];

  beforeAll(async () => {
    [bot, browser] = await Promise.all([startBot({ workflows: [flaky(), documents()] }), openChromium()]);
  });
  beforeEach(async () => {
    me = bot.newPerson();
    troubles = [];
    page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && troubles.push(message.text()));
    page.on('dialog', (dialog) => {
      if (dialog.type() === 'alert') troubles.push('a script ran');
      void dialog.accept();
    });
  });
  afterEach(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), bot?.close()]));

  const enters = async () => page.goto(await linkFor(me));
  const opens = (name: string) => page.getByRole('navigation').getByRole('link', { name }).click();
  const presses = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();
  const shot = (name: string) => page.screenshot({ path: `test-output/console-${name}.png` });

  test('a newcomer is told what would fill each view, and signs out', async () => {
    await enters();
    await sees('Nothing in this period');
    await shot('empty');
    const views = { Tasks: 'No tasks yet', Drafts: 'No drafts yet', Evals: 'errand eval --tasks', Registry: 'Ready' };
    for (const [view, text] of Object.entries(views)) {
      await opens(view);
      await sees(text);
    }
    await presses('Sign out');
    await sees('ask /errand console for a link');
  });

  test('by keyboard: search, open the failed task, read its cause and retry it', async () => {
    await me.runs('/todo Water the ferns');
    await me.says(`flaky ${MARKUP}`);
    await enters();
    await page.getByRole('img', { name: 'Outcomes: 1 done, 1 failed' }).waitFor();
    await shot('overview');
    await opens('Tasks');
    await sees('Water the ferns');
    await page.keyboard.press('Tab');
    await page.keyboard.type('warehouse');
    await page.getByText('Water the ferns').waitFor({ state: 'detached' });
    await page.getByRole('link', { name: MARKUP }).press('Enter');
    await sees('The warehouse did not answer');
    await sees(MARKUP);
    await shot('failed');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.getByRole('region', { name: 'Answer' }).getByText('Fetched.').waitFor();
  });

  test('a draft previews as text, survives a reload unsaved, and settles a conflict', async () => {
    await me.says('document');
    const draft = numberOf(withButton(me, 'Publish'));
    await enters();
    await opens('Drafts');
    await page.getByRole('link', { name: 'Review of DIN' }).click();
    const added = `\n${MARKUP}\n\n[run](javascript:alert(3)) ![pic](${bot.url}/p.png) R&amp;D\n\n| a | **b** |\n|---|--:|\n| 1 | 2 |\n`;
    await page.getByRole('textbox').fill(REVIEW.replace('slower', 'cheap') + added);
    await page.reload();
    const preview = page.getByRole('region', { name: 'Preview' });
    await preview.getByRole('columnheader', { name: 'b' }).waitFor();
    expect(await preview.innerText()).toContain(`${MARKUP}\n\nrun pic R&D`);
    expect(await preview.locator('img, script, a[href^=javascript]').count()).toBe(0);

    const elsewhere = await signIn(bot, me);
    await elsewhere.post(`drafts/${draft}/edit`, { base: 1, markdown: REVIEW.replace('slower', 'costly') });
    await page.getByRole('textbox').press('Control+s');
    await sees('changed the same lines first');
    await shot('conflict');
    await presses('Use mine');
    await sees('Version 4 ·');
    expect((await versionsOf(bot, draft)).at(-1)).toBe(REVIEW.replace('slower', 'cheap') + added);
    await presses('Versions');
    await page.locator('ins', { hasText: '+Training is cheap.' }).waitFor();
    await presses('Sources');
    await sees('din.csv');
  });

  test('a made-up figure is named in the editor, confirmed and published', async () => {
    await me.says('document');
    await enters();
    await opens('Drafts');
    await page.getByRole('link', { name: 'Review of DIN' }).click();
    const publish = page.getByRole('button', { name: 'Publish', exact: true });
    await page.getByRole('textbox').fill(REVIEW.replace('Training is slower.', 'Recall is 0.93.'));
    expect(await publish.isDisabled()).toBe(true);
    await presses('Save');
    await sees('Line 9: 0.93 does not match');
    expect(await publish.isDisabled()).toBe(true);
    await shot('check');
    await presses('Confirm figures');
    await sees('and not traced: 0.93');
    await publish.click();
    await sees('Version 2 is published to the folder');
  });

  test('a preview keeps code as typed, links only to the web, and survives any nesting', async () => {
    await me.says('document');
    await enters();
    await opens('Drafts');
    await page.getByRole('link', { name: 'Review of DIN' }).click();
    const preview = page.getByRole('region', { name: 'Preview' });
    await page
      .getByRole('textbox')
      .fill('# Top\n\n`&lt;` [web](https://a.example/?a=1&amp;b=2) [here](/console)\n\n- [x] a&region=1');
    await preview.getByRole('heading', { name: 'Top', level: 3 }).waitFor();
    expect(await preview.locator('code').innerText()).toBe('&lt;');
    expect(await preview.getByRole('link').getAttribute('href')).toBe('https://a.example/?a=1&b=2');
    expect(await preview.getByRole('listitem').innerText()).toBe('☑ a&region=1');
    await page.getByRole('textbox').fill(`${'>'.repeat(20_000)} deep`);
    await preview.getByText('> deep').waitFor();
  });

  test('a chart gives the figures of a day under the pointer, and as a table by keyboard', async () => {
    await me.runs('/todo Water the ferns');
    await enters();
    const card = page.getByRole('region', { name: 'Outcomes' });
    await card.locator('.recharts-bar-rectangle path').hover();
    await card.getByText('Done: 1').waitFor();
    await card.getByRole('button').press('Enter');
    expect(await card.getByRole('row').nth(1).getByRole('cell').nth(1).innerText()).toBe('1');
  });

  test('filters and pages are in the address, and Back undoes a page but not a filter', async () => {
    await me.runs('/todo Feed the cat');
    const [{ id }] = (await (await signIn(bot, me)).get('tasks')).tasks;
    await addCopies(bot.db, id, { count: 60, days: 5 });
    await enters();
    await opens('Tasks');
    await page.getByRole('searchbox').fill('cat');
    await presses('Done');
    await page.waitForURL(/console#\/tasks\?(show=done&q=cat|q=cat&show=done)$/);
    await page.getByRole('link', { name: 'Search older tasks' }).click();
    await sees('copy-60.');
    await page.reload();
    await sees('copy-60.');
    expect(await page.getByRole('searchbox').inputValue()).toBe('cat');
    await page.goBack();
    await sees('copy-1.');
    await page.goBack();
    await sees('By workflow');
  });

  test('two filters set before the page redraws both hold', async () => {
    await enters();
    await opens('Tasks');
    await page.getByRole('searchbox').waitFor();
    await page.getByRole('button', { name: 'Done' }).evaluate((done: HTMLElement) => {
      history.replaceState(history.state, '', '#/tasks?q=cat');
      done.click();
    });
    expect(new URL(page.url()).hash).toBe('#/tasks?q=cat&show=done');
  });

  test('the list of tasks refreshes itself until the session ends, and then keeps what it shows', async () => {
    await page.clock.install();
    await enters();
    await opens('Tasks');
    await sees('No tasks yet');
    await me.runs('/todo Water the ferns');
    await page.clock.runFor(5000);
    await sees('Water the ferns');
    await me.runs('/errand console signout');
    await page.clock.runFor(5000);
    await sees('Your session has ended');
    const requests: string[] = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.clock.runFor(30_000);
    await sees('Water the ferns');
    expect(requests).toEqual([]);
  });

  test('on a phone, in the dark and in Chinese, no view is wider than the screen', async () => {
    me = bot.newPerson({ tz: 'Asia/Shanghai', locale: 'zh-CN' });
    await me.runs(`/todo 准备周报 ${'x'.repeat(150)}`);
    await page.setViewportSize({ width: 360, height: 740 });
    await page.emulateMedia({ colorScheme: 'dark' });
    await enters();
    const fits = async (text: string) => {
      await sees(text);
      expect([text, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([text, 360]);
    };
    await fits('按工作流');
    await opens('注册表');
    await fits('正常');
    await opens('任务');
    await fits('准备周报');
    await page.getByRole('link', { name: '准备周报' }).click();
    await fits('时间线');
    await shot('narrow');
  });
});
