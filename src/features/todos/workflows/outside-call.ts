import type { TodoArguments, TodoChange, TodoToolName } from '../../../../servers/todos/contract/tools.ts';
import {
  type Approval,
  defineWorkflow,
  type Part,
  Refusal,
  type Result,
  type StepContext,
  type ToolArguments,
  ToolError,
  textView,
  type View,
  type Workflow,
} from '../../../index.ts';
import { listOf } from '../agent-calls.ts';
import { callTodos } from '../call.ts';
import { type Describable, preview, sharedNote, titles } from '../views/describe.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

export const OUTSIDE_CALL = 'todo.outside_call';

const SHOWN = 20;

export interface OutsideCall {
  tool: TodoToolName;
  args: ToolArguments;
  /** The name of the token that it came with. */
  token: string;
}

/** One call of a to-do tool by another MCP host. The person hears of it only if it has to ask them. */
export const outsideCall: Workflow = defineWorkflow<{
  read: OutsideCall;
  call: OutsideCall & { approval?: Approval };
}>({
  name: OUTSIDE_CALL,
  version: 1,
  title: localized((t) => t.tokens.call.title),
  start: 'read',
  states: {
    read: {
      label: localized((t) => t.step.read),
      repeatable: true,
      retry: { attempts: 3 },
      run: async (task, call) => ({ next: 'call', data: { ...call, approval: await approvalOf(task, call) } }),
    },
    call: {
      label: localized((t) => t.step.update),
      retry: { attempts: 3 },
      async run(task, call) {
        const { tool, args, approval } = call;
        const { output } = await task.call(`todos.${tool}`, args, { approval }).catch((error: unknown) => {
          throw error instanceof ToolError && error.code !== null ? new Refusal(error.message) : error;
        });
        return { done: { ...resultOf(task, call, output ?? {}), output } };
      },
    },
  },
});

/** Shows the to-dos themselves, where the arguments have only their numbers. */
async function approvalOf(task: StepContext, { tool, args, token }: OutsideCall): Promise<Approval | undefined> {
  const t = messages(task.language);
  const list = listOf(task, args);
  const view = (question: string, todos: Describable[], total: number): View => {
    const via: Part = { kind: 'note', text: t.tokens.call.via(token) };
    const shown = [...preview(task, todos, total, SHOWN), ...sharedNote(task, list), via];
    return { summary: `${question} ${titles(todos)}`, parts: [{ kind: 'text', text: question }, ...shown] };
  };
  if (tool === 'import') {
    const { todos } = args as TodoArguments<'import'>;
    return { view: view(t.tokens.call.import(todos.length), todos, todos.length) };
  }
  if (tool !== 'delete') return undefined;
  const numbers = [...new Set((args as TodoArguments<'delete'>).numbers)];
  const found = await callTodos(task, 'list', { list, filter: { numbers }, limit: SHOWN, countUpTo: numbers.length });
  if (found.total < numbers.length) throw new Refusal(t.problem.not_found);
  const question = view(t.question.delete(found.total), found.todos, found.total);
  return { view: question, approve: t.button.delete, reject: t.button.cancel, danger: true };
}

function resultOf(task: StepContext, { tool, args }: OutsideCall, output: Record<string, unknown>): Result {
  const t = messages(task.language);
  const ran = t.tokens.call.done(`todos.${tool}`);
  if (!('change' in output)) return { view: textView(ran) };
  const change = output as TodoChange;
  const headline = tool === 'delete' ? t.receipt.deleted(change.count) : ran;
  return receipt(task, listOf(task, args), headline, change);
}
