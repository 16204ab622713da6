import type { PlanStep } from '../../domain/plan.ts';
import type { ToolHost } from '../../tools/host.ts';
import type { Tool } from '../../tools/mcp/tool.ts';

/** Those that the step names. One that may use any tool names none. */
export function toolsOfStep(host: ToolHost, { tools }: PlanStep): Tool[] {
  return tools.flatMap((name) => host.known(name) ?? []);
}

export function writesOf(host: ToolHost, step: PlanStep): Tool[] {
  return toolsOfStep(host, step).filter(({ risk }) => risk !== 'read');
}
