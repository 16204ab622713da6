import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { approvalRuleFor, needsApproval } from '../../../core/tools/rules.ts';
import type { ToolCall } from '../../../core/types/tool.ts';
import { stepName } from '../../../features/runbooks/calls.ts';
import type { RunbookCall, RunbookStep } from '../../../features/runbooks/definition.ts';
import { argumentsFor, callsIn, type RunValues } from '../../../features/runbooks/params.ts';
import { stepsAhead } from '../../../features/runbooks/plan.ts';
import { messages } from '../../../features/runbooks/wording.ts';
import { holds } from '../../../lib/conditions.ts';
import { SetupError } from '../../../lib/errors.ts';
import { placeholdersIn } from '../../../lib/text/placeholders.ts';
import { failureOf, makeUp, namesRead, resultOf } from './results.ts';
import { ADMIN, type Quorum, type Team } from './team.ts';
import { standInName } from './tools.ts';
import type { Subject } from './values.ts';

const t = messages('en').runbooks;

export interface ExpectedCall extends ToolCall {
  /** The id of its step. */
  id: string;
  /** As cards name it. */
  label: string;
  /** For an undo, the name of its step. */
  undoes?: string;
  /** Arguments that hold whoever approved a step, which differs from run to run. */
  open: string[];
  attempts: number;
  repeatable: boolean;
  isWrite: boolean;
  /** How many of the run's questions come before it. */
  questions: number;
  /** What the tool's own rule asks for. */
  quorum: Quorum | null;
  result: CallToolResult;
  resultIsRead: boolean;
  failure: CallToolResult;
  /** It fails until the person has seen that, and pressed this button. */
  failsUntil?: string;
}

/** `press` is a button's label, and `fill` what goes into its form. */
export type Question = { name: string } & ({ quorum: Quorum } | { press: string; fill?: { answer: string } });

/** What one run of a runbook is to do. */
export interface RunbookRun {
  calls: ExpectedCall[];
  questions: Question[];
  team: Team;
}

/** What a run does if nothing fails. */
export interface Course {
  steps: { call: ExpectedCall; undo: ExpectedCall | null }[];
  questions: Question[];
  /** The names of the steps whose conditions do not hold. */
  leftOut: string[];
}

/** `given` holds the parameters, and any results that the user chose. */
export function courseOf(subject: Subject, given: RunValues, team: Team): Course {
  const { runbook, tools, rules } = subject;
  const course: Course = { steps: [], questions: approvalOf(subject, given, team), leftOut: [] };
  const unforeseen = runbook.steps.filter((step) => 'approve' in step).map(({ id }) => `steps.${id}.by`);
  let values = { ...given };

  function expect(call: RunbookCall, id: string, label: string): ExpectedCall {
    const tool = tools.get(call.tool);
    if (!tool) throw new SetupError(`There is no tool ${call.tool}.`);
    const absent = placeholdersIn(call.args).find((name) => values[name] === undefined);
    if (absent) throw new SetupError(`With these values, ${label} needs {${absent}}, which no earlier step gives.`);
    const args = argumentsFor(call, tool, (name) => values[name]);
    const problem = tool.check(tool.takesConfirm ? { ...args, confirm: true } : args);
    if (problem) throw new SetupError(t.toolRefuses(call.tool, problem));
    const rule = approvalRuleFor({ tool: call.tool, args }, rules);
    return {
      ...{ id, label, args, tool: standInName(tool), repeatable: tool.repeatable, isWrite: tool.risk !== 'read' },
      open: Object.keys(args).filter((key) => placeholdersIn(call.args[key]).some((name) => unforeseen.includes(name))),
      attempts: call.retry?.attempts ?? 1,
      questions: course.questions.length,
      quorum: rule ? team.staff(rule, call.tool) : null,
      result: { content: [{ type: 'text', text: 'ok' }] },
      resultIsRead: false,
      failure: failureOf(call),
    };
  }

  for (const [index, step] of runbook.steps.entries()) {
    const name = stepName({ runbook, values }, index);
    if (!holds(step.when, (used) => values[used])) course.leftOut.push(name);
    else if ('approve' in step) {
      course.questions.push({ name, quorum: team.staff(step, name) });
      values[`steps.${step.id}.by`] = ADMIN;
    } else if ('ask' in step) {
      const answer = answerTo(subject, step, values);
      values[`steps.${step.id}.answer`] = answer;
      const fill = { answer: String(answer) };
      course.questions.push(step.choices ? { name, press: fill.answer } : { name, press: 'Answer', fill });
    } else if ('tool' in step) {
      const call = expect(step, step.id, name);
      const answered = resultOf(subject, step, values);
      values = answered.values;
      course.steps.push({
        call: { ...call, result: answered.result, resultIsRead: namesRead(runbook, step).length > 0 },
        undo: step.undo ? { ...expect(step.undo, step.id, t.undoOf(name)), undoes: name } : null,
      });
    }
  }
  return course;
}

function answerTo(
  subject: Subject,
  { id, choices }: RunbookStep & { choices?: unknown[] },
  values: RunValues,
): unknown {
  const name = `steps.${id}.answer`;
  if (values[name] === undefined) return makeUp(subject, values, name, choices);
  const chosen = choices ? choices.find((choice) => String(choice) === String(values[name])) : values[name];
  if (chosen !== undefined) return chosen;
  throw new SetupError(t.badValue(name, String(values[name]), t.must.oneOf(choices?.map(String) ?? [])));
}

/** A count of 0 waives the run's approval, unless one of its tools needs one. */
function approvalOf({ runbook, tools, rules }: Subject, values: RunValues, team: Team): Question[] {
  const rule = runbook.approvals.find(({ when }) => holds(when, (name) => values[name])) ?? {};
  const steps = stepsAhead({ runbook, values }).map(([, step]) => step);
  const toolsNeedIt = callsIn({ steps }).some(({ call }) => {
    const tool = tools.get(call.tool);
    return !tool || needsApproval(tool, rules);
  });
  if (rule.count === 0 && !toolsNeedIt) return [];
  return [{ name: 'the run', quorum: team.staff({ ...rule, count: rule.count || 1 }, runbook.name) }];
}
