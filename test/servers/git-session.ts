import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { builtInServer } from '../../servers/index.ts';
import { CALLER_META, PROBLEM_META } from '../../src/core/types/tool.ts';
import { checkConfig } from '../../src/wiring/config.ts';

const CALLER = { workspace: 'T1', person: 'UOWNER', zone: 'Asia/Shanghai', channel: null, traceId: 'trace' };

export type Session = Awaited<ReturnType<typeof connect>>;

export function build(name: string, config: object) {
  const clock = { now: () => new Date() };
  return builtInServer(name, { config: checkConfig(config, resolve('errand.yaml')), home: '', clock, bot: null });
}

/** A real MCP session with a built-in server. A call that fails throws, with the problem's `code`. */
export async function connect(name: string, config: object) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([(await build(name, config)).server.connect(far), client.connect(near)]);
  const { tools } = await client.listTools();
  // biome-ignore lint/suspicious/noExplicitAny: the client has checked it against the tool's output schema
  async function call(tool: string, args: Record<string, unknown> = {}): Promise<any> {
    const result = await client.callTool({ name: tool, arguments: args, _meta: { [CALLER_META]: CALLER } });
    if (!result.isError) return result.structuredContent;
    throw Object.assign(new Error(result.content[0].text), { code: result._meta?.[PROBLEM_META] });
  }
  return { tools, call };
}
