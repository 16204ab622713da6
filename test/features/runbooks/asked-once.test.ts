import { afterAll, expect, test } from '@jest/globals';
import { asks, CY, createScripts, startTeam } from './support.ts';

const scripts = createScripts();
afterAll(() => scripts.remove());

test('a step with several arguments from earlier results is approved once', async () => {
  const text = { description: 'Any text' };
  const tag = { run: ['sh', 'op.sh', 'tag', '{version}', '{log}'], arguments: { version: text, log: text } };
  const steps = [
    { id: 'build', tool: 'shell.build', args: { node: 'api' } },
    // The database gives these two back in the other order.
    { tool: 'shell.tag', args: { version: '{steps.build.json.version}', log: '{steps.build.json.tests}' } },
  ];
  const bot = await startTeam(scripts, {
    shell: { ...scripts.shell, commands: { ...scripts.shell.commands, tag } },
    runbooks: { release: { say: 'release it', steps } },
  });
  try {
    const thread = await asks(bot, CY, 'release it');
    await thread.press(CY, 'Approve');
    expect(thread.buttons()).not.toContain('Approve');
    expect(scripts.calls()).toEqual(['build api', 'tag 1.4.2 12']);
  } finally {
    await bot.close();
  }
});
