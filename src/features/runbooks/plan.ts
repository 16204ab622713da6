import {
  type ApprovalRule,
  approvalRuleFor,
  formatDuration,
  needsApproval,
  type Part,
  type PlannedCall,
  type Services,
} from '../../index.ts';
import { holds, type Test } from '../../lib/conditions.ts';
import type { Language } from '../../lib/text/language.ts';
import { fillText, placeholdersIn } from '../../lib/text/placeholders.ts';
import { type Runbook, type RunbookCall, type RunbookStep, resultNamed } from './definition.ts';
import { argumentsFor, type RunValues } from './params.ts';
import { type Messages, messages } from './wording.ts';

/** A runbook as it was when it was asked for, with its parameters. Later edits of the file do not reach it. */
export interface Planned {
  runbook: Runbook;
  values: RunValues;
  /** The event that started it. */
  cause?: string;
}

export interface RunPlan {
  /** Each step and each undo, in words. */
  parts: Part[];
  calls: PlannedCall[];
  /** Null if nobody need approve. */
  rule: ApprovalRule | null;
}

type Tools = Pick<Services, 'host' | 'config'>;

/** The steps that its parameters do not rule out, each with its place in the runbook. */
export function stepsAhead({ runbook, values }: Planned, from = 0): [number, RunbookStep][] {
  const mayRun = ({ when = {} }: RunbookStep): boolean =>
    holds(Object.fromEntries(Object.entries(when).filter(([name]) => !resultNamed(name))), (name) => values[name]);
  return [...runbook.steps.entries()].filter(([index, step]) => index >= from && mayRun(step));
}

export function planRun({ host, config }: Tools, planned: Planned, language: Language): RunPlan {
  const { runbook, values } = planned;
  const t = messages(language).runbooks.plan;
  const calls: PlannedCall[] = [];
  const shown = (name: string): unknown => {
    const result = resultNamed(name);
    return result
      ? t.resultOf(result.field, runbook.steps.find(({ id }) => id === result.id)?.name ?? result.id)
      : values[name];
  };

  /** By a tool's own rule, in words, the steps that it covers. */
  const ownRules = new Map<string, string[]>();

  function describeCall(call: RunbookCall, step: string): string {
    const open = Object.keys(call.args).filter((name) => placeholdersIn(call.args[name]).some(resultNamed));
    const args = argumentsFor(call, host.known(call.tool), shown);
    calls.push({ tool: call.tool, args, open, repeated: call.retry !== undefined });
    const own = approvalRuleFor({ tool: call.tool, args }, config().tools);
    if (own) {
      const rule = describeRule(own, language);
      ownRules.set(rule, [...(ownRules.get(rule) ?? []), step]);
    }
    const retries = call.retry ? [t.retries(call.retry.attempts, formatDuration(call.retry.seconds * 1000))] : [];
    return [t.call(call.tool, inWords(args)), ...retries].join(' ');
  }

  function describeStep(step: RunbookStep): string[] {
    if ('wait' in step) return [t.wait(formatDuration(step.wait * 1000))];
    if ('stop' in step) return [t.stop(fillText(step.stop, shown))];
    if ('ask' in step) return [t.ask(fillText(step.ask, shown), step.choices?.map(String) ?? [])];
    if ('approve' in step) return [t.approve(fillText(step.approve, shown), describeRule(step, language))];
    const name = fillText(step.name, shown);
    const undoName = messages(language).runbooks.undoOf(name);
    return [describeCall(step, name), ...(step.undo ? [t.undo(describeCall(step.undo, undoName))] : [])];
  }

  const ahead = stepsAhead(planned);
  const lines = ahead.map(([, step], place) => {
    const open = Object.entries(step.when ?? {}).filter(([name]) => resultNamed(name));
    const condition = open.map(([name, test]) => t.onlyIf(String(shown(name)), describeTest(test, t)));
    const [first, ...more] = [...describeStep(step), ...condition];
    return [`${place + 1}. ${fillText(step.name, shown)}: ${first}`, ...more.map((line) => `     ${line}`)].join('\n');
  });
  const leftOut = runbook.steps
    .filter((step) => !ahead.some(([, kept]) => kept === step))
    .map(({ name }) => fillText(name, shown));
  const notes = [
    ...[...ownRules].map(([rule, steps]) => t.ownRule(steps, rule)),
    leftOut.length > 0 && t.leftOut(leftOut),
    runbook.lock && t.lock(fillText(runbook.lock, shown)),
    runbook.duringFreeze && t.duringFreeze,
  ].filter(Boolean);

  const rule = ruleOfRun(planned);
  // A count of 0 waives the runbook's approval, and never a tool's.
  const toolsNeedIt = (): boolean =>
    calls.some(({ tool: name }) => {
      const tool = host.known(name);
      return !tool || needsApproval(tool, config().tools);
    });
  return {
    parts: [
      { kind: 'text', text: lines.join('\n') },
      { kind: 'note', text: notes.join(' ') },
    ],
    calls,
    rule: rule.count !== 0 ? rule : toolsNeedIt() ? { ...rule, count: 1 } : null,
  };
}

export function ruleOfRun({ runbook, values }: Planned): ApprovalRule {
  const { when: _matched, ...rule } = runbook.approvals.find(({ when }) => holds(when, (name) => values[name])) ?? {};
  return rule;
}

export function describeRule({ by, count = 1, secondPerson }: ApprovalRule, language: Language): string {
  const names = by?.map((name) => (/^[UW]/.test(name) ? `<@${name}>` : name));
  return messages(language).runbooks.plan.rule(count, names, secondPerson ?? false);
}

/** "node web-1, tags a and b, limits (cpu 2)". */
function inWords(value: unknown, depth = 0): string {
  if (Array.isArray(value)) return value.map((item) => inWords(item, depth + 1)).join(' + ');
  if (typeof value !== 'object' || value === null)
    return /^[^\s,()]+$/.test(String(value)) ? String(value) : `“${String(value)}”`;
  const pairs = Object.entries(value).map(([name, item]) => `${name} ${inWords(item, depth + 1)}`);
  return depth === 0 ? pairs.join(', ') : `(${pairs.join(', ')})`;
}

function describeTest(test: Test, t: Messages['runbooks']['plan']): string {
  const any = (values: unknown): string => [values].flat().join(' / ');
  if (typeof test !== 'object' || Array.isArray(test)) return t.test.is(any(test));
  return Object.entries(test)
    .map(([kind, value]) => t.test[kind as keyof typeof test](any(value)))
    .join(', ');
}
