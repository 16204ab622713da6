import {
  TODO_PROBLEMS,
  type TodoInput,
  type TodoOutput,
  type TodoToolName,
} from '../../../servers/todos/contract/tools.ts';
import { Refusal, ToolError } from '../../core/errors.ts';
import type { ToolResult } from '../../core/types/tool.ts';
import type { CallOptions, Reader } from '../../core/types/workflow.ts';
import { messages } from '../../core/wording/index.ts';
import { inTurn } from '../../lib/async/large-work.ts';

/** A change to more to-dos than this holds tens of megabytes while it is made. */
const MANY = 1000;
const BYTES_EACH = 200;

/** A typed call to the `todos` server, whose refusals reach the person in their own language. */
export async function callTodos<Name extends TodoToolName>(
  reader: Reader,
  name: Name,
  args: TodoInput<Name>,
  options?: CallOptions,
): Promise<TodoOutput<Name>> {
  const call = (): Promise<ToolResult> => reader.call(`todos.${name}`, args, options);
  const count = Object.values(args).find(Array.isArray)?.length ?? 0;
  try {
    return (await (count > MANY ? inTurn(count * BYTES_EACH, call) : call())).output as TodoOutput<Name>;
  } catch (error) {
    const problem = error instanceof ToolError && TODO_PROBLEMS.find((code) => code === error.code);
    throw problem ? new Refusal(messages(reader.language).problem[problem]) : error;
  }
}
