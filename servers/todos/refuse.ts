import { ToolRefusal } from '../common/mcp-server.ts';
import type { TodoProblem } from './contract/tools.ts';

export function refuse(problem: TodoProblem, message: string): never {
  throw new ToolRefusal(problem, message);
}
