import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { filesIn } from '../../../features/tools/support.ts';
import { useFolder } from '../../../servers/files-session.ts';
import { type Bot, everything, startBot, until } from '../../../support/bot.ts';

const { folder, put } = useFolder();
let bot: Bot;

beforeAll(async () => {
  put('long.txt', 'word '.repeat(2000));
  put('short.txt', 'hello');
  const script = (source: string) => ({ run: ['sh', '-c', source], risk: 'read' });
  const commands = {
    build: script('seq 50000; exit 2'),
    count: script('seq 50000'),
    slow: script('echo compiling $((6 * 7)); until [ -e go ]; do sleep 0.05; done'),
  };
  bot = await startBot({ config: { files: { roots: [folder] }, shell: { folder, commands } } });
});
afterAll(() => bot.close());

const shownBy = async (line: string) => {
  const person = bot.newPerson();
  await person.runs(line);
  return person
    .sees()
    .map(({ shows }) => shows)
    .join('\n');
};

test('an empty or partial result gets a note; a whole one and an empty to-do list get none', async () => {
  expect(await shownBy('/errand tool files.search {"content":"absent"}')).toContain(
    'A result of files.search was empty.',
  );
  expect(await shownBy('/errand tool files.read {"path":"long.txt"}')).toContain('incomplete: it has 2 pages');
  expect(await shownBy('/errand tool files.read {"path":"short.txt"}')).toMatch(/^(?!.*A result of).*hello/s);
  expect(await shownBy('/errand tool todos.list {}')).not.toContain('A result of');
});

test("a command's capped log is attached in the thread, and a failed one's is behind Details", async () => {
  const CAPPED = /^1\n2\n.*characters left out.*\n50000\n?$/s;
  const [one, other] = [bot.newPerson(), bot.newPerson()];
  await one.runs('/errand tool shell.count {}');
  expect(everything(one.sees())).toContain('part of it was left out');
  expect(Object.values(filesIn(bot, one.sees())).map(String)).toEqual([expect.stringMatching(CAPPED)]);

  const failed = await other.runs('/errand tool shell.build {}');
  expect(failed.shows).toMatch(/shell\.build failed with exit code 2\..*\n50000/s);
  await other.clicks(failed, 'Details');
  expect(Object.values(filesIn(bot, other.sees())).map(String)).toEqual([expect.stringMatching(CAPPED)]);
});

test("a running command's tail shows in its card", async () => {
  await bot.stop();
  await bot.start({ cardAfterMs: 50 });
  const person = bot.newPerson();
  const running = person.runs('/errand tool shell.slow {}');
  const tail = until(() => person.sees().find(({ shows }) => shows.includes('compiling 42')), 'the tail', 20_000);
  const card = await tail.finally(() => put('go', ''));
  await running;
  expect(card.shows).toContain('Cancel');
});
