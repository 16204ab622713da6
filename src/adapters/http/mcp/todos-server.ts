import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Context } from 'hono';
import type { z } from 'zod';
import { createMcpServer, type McpServer, serveTool, type ToolCall } from '../../../../servers/common/mcp-server.ts';
import { TODO_TOOLS, type TodoToolName } from '../../../../servers/todos/contract/tools.ts';
import type { Db } from '../../../core/database/schema.ts';
import type { Intake } from '../../../core/tasks/intake.ts';
import { OUTSIDE_CALL, type OutsideCall } from '../../../features/todos/workflows/outside-call.ts';
import type { Token } from '../../../features/tokens/store.ts';
import { ToolRefusal } from '../../../lib/errors.ts';
import type { HttpEnv } from '../app.ts';
import { awaitTask, type TaskState } from '../await-task.ts';
import { readJson } from '../body.ts';
import { HttpError } from '../errors.ts';
import { submitForProgram } from '../program-request.ts';

/** Under the minute after which most hosts give up, so that the caller learns where the request stands. */
const WAIT_MS = 50_000;
const MAX_BATCH = 20;

/** From outside, only the button confirms, so `confirm` is not offered. */
const TOOLS = {
  ...TODO_TOOLS,
  delete: {
    ...TODO_TOOLS.delete,
    description: 'Delete to-dos. It waits until the person has pressed Delete in Slack.',
    input: TODO_TOOLS.delete.input.omit({ confirm: true }),
  },
};

/** Serves one request with no session, so that the next may go to another replica. */
export async function serveTodos(token: Token, db: Db, intake: Intake, { req, env }: Context<HttpEnv>): Promise<void> {
  const body = await readJson(req);
  if (Array.isArray(body) && body.length > MAX_BATCH) {
    throw new HttpError(413, 'too_large', `A batch holds at most ${MAX_BATCH} messages.`);
  }
  const server = todosFor(token, db, intake);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  env.outgoing.once('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(env.incoming, env.outgoing, body);
}

/** The to-do tools for one token. Each call becomes a task of the token's owner, whoever its `_meta` names. */
function todosFor(token: Token, db: Db, intake: Intake): McpServer {
  async function run(input: OutsideCall, { signal, note }: ToolCall): Promise<Record<string, unknown>> {
    const key = await submitForProgram(db, intake, token, { kind: 'run', workflow: OUTSIDE_CALL, input });
    const patience = AbortSignal.timeout(WAIT_MS);
    const task = await awaitTask(db, token, key, AbortSignal.any([signal, patience]));
    if (task.status !== 'done') throw whyNotDone(task);
    for (const line of task.checkpoint?.notes ?? []) note?.(line);
    return task.checkpoint?.result?.output as Record<string, unknown>;
  }

  const server = createMcpServer('todos');
  for (const [name, tool] of Object.entries(TOOLS)) {
    serveTool<z.ZodObject, z.ZodObject>(server, name, {
      ...tool,
      // An outside caller sends no idempotency key.
      idempotent: tool.risk === 'read',
      run: (args, _claimed, call) => run({ tool: name as TodoToolName, args, token: token.name }, call),
    });
  }
  return server;
}

function whyNotDone({ status, checkpoint }: TaskState): Error {
  const cause = checkpoint?.cause ?? 'Errand gave no reason.';
  switch (status) {
    case 'declined':
      return new ToolRefusal('declined', cause);
    case 'cancelled':
      return new ToolRefusal('not_approved', 'The person turned it down in Slack.');
    case 'expired':
      return new ToolRefusal('not_approved', 'Nobody answered in Slack in time.');
    case 'failed':
      return new Error(cause);
    default:
      return new Error(
        status === 'waiting' && checkpoint?.waitingFor && 'askId' in checkpoint.waitingFor
          ? "Not done yet: it waits for a button in the person's Slack DM, and runs when they press it."
          : 'Not done yet. The request is saved and will run: do not send it again.',
      );
  }
}
