import type { Tool, ToolHost } from '../../index.ts';
import type { PlanStep } from './loop/plan.ts';

/** Those that the step names. One that may use any tool names none. */
export function toolsOfStep(host: ToolHost, { tools }: PlanStep): Tool[] {
  return tools.flatMap((name) => host.known(name) ?? []);
}

export function writesOf(host: ToolHost, step: PlanStep): Tool[] {
  return toolsOfStep(host, step).filter(({ risk }) => risk !== 'read');
}
