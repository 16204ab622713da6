import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { type Bot, buttonLabels, type Shown, startBot, TEAM, type Teammate, until } from '../support/bot.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-walk-through-'));
let bot: Bot;
afterEach(() => bot?.close());
afterAll(() => rmSync(folder, { recursive: true }));

const latestWith = (person: Teammate, label: string) =>
  person.sees().findLast((message) => buttonLabels(message).includes(label));

function blocksOf(page: string, language: string): string[] {
  const blocks = readFileSync(page, 'utf8').matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

/** Plays a page's conversation. `done` fails if the page quotes a line that nobody said or saw. */
function follow(page: string) {
  const happened: string[] = [];
  const sees = (message: Shown) => {
    const buttons = buttonLabels(message).map((label) => `[${label}]`);
    happened.push(message.shows.replace(/ +/g, ' '), buttons.join(' '));
    return message;
  };
  return {
    sees,
    async says(text: string, send: (text: string) => Promise<Shown>) {
      happened.push(text);
      return sees(await send(text));
    },
    done() {
      const quoted = blocksOf(page, 'text').flatMap((block) => block.trimEnd().split('\n'));
      expect(quoted.length).toBeGreaterThan(0);
      for (const line of quoted) expect(happened.join('\n')).toContain(line.slice('Errand  '.length));
    },
  };
}

test('the user’s first week', async () => {
  const { says, sees, done } = follow('docs/using.md');
  const commands = ['drain', 'undrain', 'install', 'uninstall', 'health'].map((action) => [
    action,
    { run: ['sh', 'node.sh', action, '{node}'], arguments: { node: { description: 'The node.' } } },
  ]);
  const shell = { folder: 'samples/ops', env: { PAUSE: '0' }, commands: Object.fromEntries(commands) };
  bot = await startBot({ config: { shell, runbooks: 'samples/ops/patch.yaml' } });
  const [me, colleague] = [bot.person('U0NEWYORK'), bot.person('U0BERLIN')];

  const receipt = await says('Send the budget tomorrow 10am, high priority', me.says);
  await says('make it Friday', (text) => me.replies(receipt, text));
  await says('undo', (text) => me.replies(receipt, text));
  await me.clicks(await says('Renew the lease Friday Oct 22', me.says), 'Fri, Oct 23');
  await bot.travelTo('2026-10-20T13:30:00Z');
  await me.clicks(sees(latestWith(me, 'Snooze 20 min')), 'Done');

  await says('Ask @berlin to review the budget by Friday', me.says);
  await colleague.clicks(latestWith(colleague, 'Accept'), 'Accept');
  await says('What am I waiting for?', me.says);

  await says('@Errand patch web-2 in staging', (text) => me.says(text, { channel: TEAM }));
  await me.clicks(latestWith(me, 'Approve'), 'Approve');
  await bot.travelTo('2026-10-20T13:40:00Z');
  sees(await me.clicks(sees(latestWith(me, 'Roll back')), 'Roll back'));

  await me.replies(await me.says('weekly report'), 'replace "Send" with "Sent"');
  expect(latestWith(me, 'Publish').shows).toContain('Sent the budget');
  await says('/errand schedule every Friday at 4pm weekly report', me.runs);
  await says('Why is the build slow?', me.says);
  done();
});

test('the admin’s commands, runbook and alert', async () => {
  const { says, sees, done } = follow('docs/admin.md');
  const script = blocksOf('docs/admin.md', 'sh').find((block) => block.includes('$ERRAND_REQUESTER'));
  writeFileSync(join(folder, 'service.sh'), script);
  const config = parse(blocksOf('docs/admin.md', 'yaml').join(''));
  bot = await startBot({ config: { ...config, shell: { ...config.shell, folder } } });
  const [me, colleague] = [bot.person('U0NEWYORK'), bot.person('U0BERLIN')];

  await says('check search health', me.says);
  expect((await me.runs('/errand tool shell.drain {"service":"search"}')).shows).toMatch(/Waiting for approval from/);

  const [, body] = /-d '(.*)'/.exec(blocksOf('docs/admin.md', 'sh').join(''));
  const headers = { authorization: 'Bearer rehearsal', 'content-type': 'application/json' };
  const [alert] = await me.answersTo(() => fetch(`${bot.url}/hooks/alerts`, { method: 'POST', headers, body }));
  await me.clicks(alert, 'Restart billing');
  await colleague.clicks(latestWith(colleague, 'Approve'), 'Approve');
  sees(await me.clicks(latestWith(me, 'Roll back'), 'Roll back'));
  done();
});

test('the author’s extension, in both of its versions', async () => {
  const page = 'docs/first-extension.md';
  const { says, sees, done } = follow(page);
  const example = (name: string) => readFileSync(join('examples/borrow', name), 'utf8');
  const [first, ...finished] = blocksOf(page, 'ts');
  expect(finished).toEqual([example('borrow.ts'), example('borrow.test.ts')]);
  expect(blocksOf(page, 'yaml')).toEqual([example('errand.yaml')]);

  writeFileSync(join(folder, 'first.ts'), first);
  bot = await startBot({ config: { extensions: [join(folder, 'first.ts')] } });
  expect((await bot.newPerson().says('Borrow the van')).shows).toBe('The van is yours.');
  await bot.close();

  bot = await startBot({ config: { ...parse(example('errand.yaml')), extensions: ['examples/borrow/borrow.ts'] } });
  const [me, colleague] = [bot.person('U0NEWYORK'), bot.person('U0BERLIN')];
  await says('borrow the piano', me.says);
  const loan = await says('borrow the van', me.says);
  await says('borrow the van', colleague.says);
  await bot.restart();
  await me.clicks(loan, 'Left at reception');
  sees(await until(() => latestWith(colleague, 'Left at reception'), 'their turn'));
  done();
});
