import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { until } from './bot.ts';
import { tinyModel } from './tiny-model.ts';

const program =
  process.env.LLAMA_SERVER ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'llama-server'))
    .find(existsSync);

export const withoutLlama = !program && !process.env.ERRAND_TEST_SKIP_NOTHING;
if (withoutLlama)
  process.stderr.write('Skipped: the llama.cpp test. Install llama-server, or set LLAMA_SERVER to its path.\n');

export async function startLlama(contextTokens: number) {
  const folder = mkdtempSync(join(tmpdir(), 'errand-llama-'));
  const file = join(folder, 'tiny.gguf');
  writeFileSync(file, tinyModel());
  const flags = `--jinja --host 127.0.0.1 --port 0 -c ${contextTokens} -np 1 -t 1 --no-webui`.split(' ');
  const server = spawn(program ?? 'llama-server', ['-m', file, ...flags], { stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = once(server, 'close');
  let log = '';
  for (const stream of [server.stdout, server.stderr]) {
    stream.on('data', (data) => {
      log += data;
    });
  }
  async function close(): Promise<void> {
    server.kill('SIGKILL');
    await ended.finally(() => rmSync(folder, { recursive: true }));
  }
  const listening = until(() => /listening on (http:\S+)/.exec(log)?.[1], 'llama-server to listen', 30_000);
  const origin = await Promise.race([listening, ended.then(() => null)]).catch(() => null);
  if (!origin) {
    await close();
    throw new Error(`llama-server did not start:\n${log}`);
  }
  return { url: `${origin}/v1`, log: () => log, close };
}
