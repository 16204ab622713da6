import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import type { Teammate } from '../../support/bot.ts';
import { type BotOptions, startBot } from '../../support/bot.ts';
import { type ModelReply, startModelServer } from '../../support/model-server.ts';

export type Stage = Awaited<ReturnType<typeof setStage>>;

/** A call of the loop's `plan`. */
export const plan = (titles: string[], current = 1) => ({
  tool: 'plan',
  args: { steps: titles.map((title) => ({ title })), current },
});
export const write = (path: string, content = 'hello') => ({ tool: 'files.write', args: { path, content } });
export const calls = (tool: string, args: unknown = {}): ModelReply => ({ calls: [{ tool, args }] });

/** The bot with a scripted model, a folder of files and one web page. */
export async function setStage(options: BotOptions & { provider?: 'openai' | 'anthropic' } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'errand-agents-'));
  mkdirSync(join(folder, 'docs'));
  writeFileSync(join(folder, 'docs/gateway.md'), 'Our MCP gateway listens on port 7421.\n');
  writeFileSync(join(folder, 'docs/long.md'), `${'很长的说明。'.repeat(1000)}THE-END`);
  const site = createServer((_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Gateway 4.18 adds resources.</p>');
  });
  await new Promise<void>((resolve) => site.listen(0, '127.0.0.1', resolve));
  const model = await startModelServer();
  const web = { allow: ['127.0.0.1'], allowPrivate: ['127.0.0.1'] };
  const config = { files: { roots: [folder] }, web, ...options.config };
  const bot = await startBot({ ...options, config, env: model.env(options.provider) });
  return {
    bot,
    model,
    page: `http://127.0.0.1:${(site.address() as AddressInfo).port}/release`,
    file: (path: string) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : null),
    task: (person: string) =>
      bot.db.selectFrom('tasks').selectAll().where('person', '=', person).orderBy('seq').executeTakeFirstOrThrow(),
    /** Presses the latest button with that label. */
    presses: (person: Teammate, label: string) =>
      person.clicks(
        person.sees().findLast((message) => buttonLabels(message).includes(label)),
        label,
      ),
    modelCalls: (person: string) =>
      bot.db.selectFrom('modelCalls').selectAll().where('person', '=', person).orderBy('id').execute(),
    async close() {
      await bot.close();
      await model.close();
      site.close().closeAllConnections();
      rmSync(folder, { recursive: true });
    },
  };
}
