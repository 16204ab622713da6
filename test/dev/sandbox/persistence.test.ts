import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { afterTest, BERLIN, connectBolt, GENERAL, only, openSandbox, until } from './harness.ts';

const ENTRY = new URL('../../../src/dev/sandbox/index.ts', import.meta.url).href;

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'errand-sandbox-'));
  afterTest(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs code in a process of its own, after a message with a file that no bot was there to ack. */
function afterOneMessage(dataDir: string, code: string): ReturnType<typeof spawnSync> {
  const script = `
    const { startSandbox } = await import(${JSON.stringify(ENTRY)});
    const sandbox = await startSandbox(${JSON.stringify({ dataDir })});
    const files = [{ name: 'a.txt', content: Buffer.from('kept') }];
    await sandbox.say({ user: '${BERLIN}', channel: '${GENERAL}', text: 'remember', files });
    ${code}`;
  return spawnSync(process.execPath, ['--input-type=module', '--eval', script], { timeout: 45_000 });
}

test('a message, its file and its undelivered event survive SIGKILL', async () => {
  const dataDir = newFolder();
  expect(afterOneMessage(dataDir, "process.kill(process.pid, 'SIGKILL')").signal).toBe('SIGKILL');

  const { sandbox } = await openSandbox({ dataDir });
  expect(String(sandbox.fileContent(only(only(sandbox.messages()).files ?? []).id))).toBe('kept');
  const { heard } = await connectBolt(sandbox, 'socket');
  await until(() => heard.length > 0);
  expect(only(heard)).toMatchObject({ event: { text: 'remember' }, retryNum: 1 });
});

test('closing lets the process end, even with retries to come', () => {
  expect(afterOneMessage(newFolder(), 'await sandbox.close()').status).toBe(0);
});

test('edits and deletions last, and a write that was cut short is dropped', async () => {
  const dataDir = newFolder();
  const { sandbox: first, client } = await openSandbox({ dataDir });
  const { ts } = await first.say({ user: BERLIN, channel: GENERAL, text: 'draft' });
  await first.edit({ channel: GENERAL, ts, text: 'final' });
  const mistake = await client.chat.postMessage({ channel: GENERAL, text: 'mistake' });
  await client.chat.delete({ channel: GENERAL, ts: String(mistake.ts) });
  await first.close();
  appendFileSync(join(dataDir, 'messages.jsonl'), '["17');

  const { sandbox: second } = await openSandbox({ dataDir });
  await second.say({ user: BERLIN, channel: GENERAL, text: 'later' });
  await second.close();
  const { sandbox: third } = await openSandbox({ dataDir });
  expect(third.messages().map((message) => message.text)).toEqual(['final', 'later']);
});
