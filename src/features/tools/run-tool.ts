import {
  type CallOptions,
  COMMAND_FAILED,
  type Hide,
  MAX_TOOL_SECONDS,
  outputOf,
  type Part,
  Refusal,
  type Result,
  type StepContext,
  shorten,
  showArguments,
  showResult,
  type Tool,
  type ToolCall,
  ToolError,
  type ToolHost,
} from '../../index.ts';
import { findServer } from './find-server.ts';
import { messages } from './wording.ts';

/** The server's own time-out is the one that counts, and a read has three tries. */
export const CALL_STEP_SECONDS = 4 * MAX_TOOL_SECONDS;

/** Any other code is a refusal of the call as asked, which Retry would not change. */
const FAILURES = [
  null,
  COMMAND_FAILED,
  'not_sent',
  'not_started',
  'no_answer',
  'timed_out',
  'rate_limited',
  'http_error',
  'git_failed',
  'refused',
];

export type DirectCall = ToolCall & Pick<CallOptions, 'allowExitCodes'>;

export async function findTool(task: StepContext, host: ToolHost, name: string): Promise<Tool> {
  const t = messages(task.language).tools;
  const [server = ''] = name.split('.', 1);
  if (findServer(host, server, t).health().state === 'disabled') throw new Refusal(t.disabled(server));
  if (!host.known(name)) await task.signIn(name);
  const tool = await host.find(name);
  if (!tool) throw new Refusal(t.unknownTool(server, shorten(name.slice(server.length + 1), 80)));
  return tool;
}

/** Makes one call, and shows what came out. An alias's words already say what went in, and Details has the rest. */
export async function runTool(
  task: StepContext,
  call: DirectCall,
  { hide, byAlias }: { hide?: Hide; byAlias?: boolean } = {},
): Promise<Result> {
  const { tool: name, args, allowExitCodes } = call;
  const result = await task.call(name, args, { allowExitCodes }).catch((error: unknown) => {
    const refused = error instanceof ToolError && !error.mayHaveChanged && !FAILURES.includes(error.code);
    throw refused ? new Refusal(error.message) : error;
  });
  const summary = messages(task.language).tools.outcome[result.outcome](name);
  const parts: Part[] = [
    { kind: 'text', text: summary, strong: true },
    ...(!byAlias && Object.keys(args).length > 0 ? await showArguments(task, args, hide) : []),
    ...(await showResult(task, result, hide)),
  ];
  return { view: { summary, parts }, output: outputOf(result) };
}
