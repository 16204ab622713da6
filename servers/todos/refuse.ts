import { ToolRefusal } from '../../src/lib/errors.ts';
import type { TodoProblem } from './contract/tools.ts';

export function refuse(problem: TodoProblem, message: string): never {
  throw new ToolRefusal(problem, message);
}
