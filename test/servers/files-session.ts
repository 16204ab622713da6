import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { builtInServer } from '../../servers/index.ts';
import { systemClock } from '../../src/core/clock.ts';
import { PROBLEM_META } from '../../src/core/types/tool.ts';
import { checkConfig } from '../../src/wiring/config.ts';

/** A folder for the test file, and real sessions with built-in servers whose config stands in it. */
export function useFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'errand-servers-')));
  const clients: Client[] = [];
  afterAll(async () => {
    await Promise.all(clients.map((client) => client.close()));
    rmSync(folder, { recursive: true, force: true });
  });

  function put(path: string, content: string | Uint8Array) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    return join(folder, path);
  }

  async function open(name: string, section: object) {
    const config = checkConfig({ [name]: section }, join(folder, 'errand.yaml'));
    const built = await builtInServer(name, { config, home: join(folder, 'home'), clock: systemClock, bot: null });
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = new Client({ name: 'test', version: '1' });
    await built.server.connect(far);
    await client.connect(near);
    clients.push(client);
    // Listing makes the client check each result against its output schema.
    const { tools } = await client.listTools();
    /** The output, or `{ problem, message }`. */
    async function call(tool: string, args: object = {}, options?: RequestOptions) {
      const result = await client.callTool({ name: tool, arguments: { ...args } }, undefined, options);
      if (!result.isError) return result.structuredContent;
      const problem = result._meta?.[PROBLEM_META] ?? 'invalid';
      return { ...result.structuredContent, problem, message: result.content[0].text };
    }
    return { call, tools: tools.map((tool) => tool.name) };
  }
  return { folder, put, open };
}

export type Session = Awaited<ReturnType<ReturnType<typeof useFolder>['open']>>;
