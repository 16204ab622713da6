import { execFile } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { startModelServer } from '../../support/model-server.ts';
import { CLI } from '../../support/process.ts';

function errandEval(args: string[], env: Record<string, string>) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [CLI, 'eval', ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

test('the task scenarios judge a model by what it did', async () => {
  const model = await startModelServer();
  const call = { tool: 'files.write', args: { path: 'docs/port.txt', content: '7421' } };
  model.will({ calls: [call] }, 'Saved.');
  model.will('About 400.');
  model.will({ calls: [{ tool: 'ask_person', args: { question: 'Which?' } }] });
  model.will({ expect: 'lunch.md', text: 'It opens at 11:45.' });
  const { code, stdout } = await errandEval(
    ['--json', '--tasks', 'write-approved', 'plain-answer', 'asks-back'],
    model.env(),
  );
  await model.close();
  model.verify();
  expect(JSON.parse(stdout).scenarios).toMatchObject([
    { name: 'write-approved', passed: true, turns: 2, tokens: 240 },
    { name: 'plain-answer', passed: false, missed: ['is right'] },
    { name: 'asks-back', passed: true },
  ]);
  expect(code).toBe(1);
}, 180_000);

test('with no model they say how to set one', async () => {
  expect(await errandEval(['--tasks'], {})).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Set ERRAND_MODEL'),
  });
}, 60_000);
