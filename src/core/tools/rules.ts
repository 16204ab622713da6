import { holds } from '../../lib/conditions.ts';
import { valueAt } from '../../lib/text/placeholders.ts';
import type { ToolRule } from '../config/tool-rules.ts';
import type { ApprovalRule } from '../types/ask.ts';
import type { ToolArguments, ToolCall } from '../types/tool.ts';
import { matches, type Tool } from './mcp/tool.ts';

const LOCK_ARGUMENT = /\{([\w-]+)\}/g;

export type ToolRules = Record<string, ToolRule>;

/** Each pattern that fits adds its keys, in order, and the tool's own entry comes last. */
export function ruleFor(name: string, rules: ToolRules): ToolRule {
  const fitting = Object.entries(rules).filter(([pattern]) => pattern !== name && matches(name, pattern));
  return Object.assign({}, ...fitting.map(([, rule]) => rule), Object.hasOwn(rules, name) ? rules[name] : {});
}

/** The first of the tool's `approvals` that fits the arguments, or else its `approvers` and `secondPerson`. */
export function approvalRuleFor({ tool, args }: ToolCall, rules: ToolRules): ApprovalRule | undefined {
  const { approvals, approvers, secondPerson } = ruleFor(tool, rules);
  const fitting = approvals?.find(({ when }) => holds(when, (name) => valueAt(args, name)));
  if (fitting)
    return { by: fitting.by ?? approvers, count: fitting.count, secondPerson: fitting.secondPerson ?? secondPerson };
  return approvers || secondPerson ? { by: approvers, secondPerson } : undefined;
}

/** Nothing waives a destructive tool, or one that names who must approve it. Without `args`, whether any call may need it. */
export function needsApproval(tool: Tool, rules: ToolRules, args?: ToolArguments): boolean {
  const { approvals, waive } = ruleFor(tool.name, rules);
  if (tool.risk === 'destructive' || (!args && approvals?.length)) return true;
  if (approvalRuleFor({ tool: tool.name, args: args ?? {} }, rules)) return true;
  return waive === undefined ? tool.needsApproval : !waive;
}

export function mayHold(tool: Tool, agent: string, rules: ToolRules): boolean {
  const rule = ruleFor(tool.name, rules);
  if (tool.publishes || rule.publishes) return false;
  const allows = (patterns: string[] | null | undefined): boolean =>
    !patterns || patterns.some((pattern) => matches(agent, pattern));
  return allows(tool.allowedAgents) && allows(rule.allowed_agents);
}

export function lockArguments(template: string): string[] {
  return [...template.matchAll(LOCK_ARGUMENT)].map(([, name = '']) => name);
}

/** `deploy:{env}` with the call's own `env`. */
export function lockKey(template: string, args: ToolArguments): string {
  return template.replace(LOCK_ARGUMENT, (_placeholder, name: string) => {
    const value = args[name] ?? '';
    return typeof value === 'string' ? value : JSON.stringify(value);
  });
}

/** Whether the tool puts something out beyond Errand, or takes it back. */
export async function isPublishing(
  host: { find(name: string): Promise<Tool | undefined> },
  rules: ToolRules,
  name: string,
): Promise<boolean> {
  const tool = await host.find(name);
  return !tool?.internal && Boolean(tool?.publishes || ruleFor(name, rules).publishes);
}
