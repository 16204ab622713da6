import { Refusal, ToolError } from '../../domain/errors.ts';
import type { Result } from '../../domain/task.ts';
import type { ToolArguments } from '../../domain/tool.ts';
import type { Part } from '../../domain/view.ts';
import type { StepContext } from '../../domain/workflow.ts';
import { MAX_TOOL_SECONDS } from '../../infra/config/mcp-servers.ts';
import { shorten } from '../../language/messages/format.ts';
import { type Messages, messages } from '../../language/messages/index.ts';
import type { ToolHost } from '../../tools/host.ts';
import type { Tool } from '../../tools/mcp/tool.ts';
import { findServer } from './find-server.ts';
import { type Hide, showArguments, showResult } from './output.ts';

/** The server's own time-out is the one that counts, and a read has three tries. */
export const CALL_STEP_SECONDS = 4 * MAX_TOOL_SECONDS;

export async function findTool(host: ToolHost, name: string, t: Messages['tools']): Promise<Tool> {
  const [server = ''] = name.split('.', 1);
  if (findServer(host, server, t).health().state === 'disabled') throw new Refusal(t.disabled(server));
  const tool = await host.find(name);
  if (!tool) throw new Refusal(t.unknownTool(server, shorten(name.slice(server.length + 1), 80)));
  return tool;
}

/** Makes one call, and shows what went in and what came out. */
export async function runTool(task: StepContext, name: string, args: ToolArguments, hide?: Hide): Promise<Result> {
  const result = await task.call(name, args).catch((error: unknown) => {
    // A coded error is a refusal of the call as asked, which a retry would not change.
    const refused = error instanceof ToolError && error.code !== null && error.code !== 'not_sent';
    throw refused ? new Refusal(error.message) : error;
  });
  const summary = messages(task.language).tools.outcome[result.outcome](name);
  const parts: Part[] = [
    { kind: 'text', text: summary, strong: true },
    ...(Object.keys(args).length > 0 ? showArguments(task, args, hide) : []),
    ...showResult(task, result, hide),
  ];
  return { view: { summary, parts }, output: result.output ?? { text: result.text } };
}
