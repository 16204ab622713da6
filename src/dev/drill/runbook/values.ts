import { propertyOf } from '../../../core/tools/mcp/fields.ts';
import { approvalRuleFor, type ToolRules } from '../../../core/tools/rules.ts';
import type { Runbook } from '../../../features/runbooks/definition.ts';
import {
  argumentProblem,
  argumentsFor,
  callsIn,
  checkValues,
  type ParamSchema,
  problemWith,
  type RunValues,
  schemasOf,
} from '../../../features/runbooks/params.ts';
import { messages } from '../../../features/runbooks/wording.ts';
import { holds, type Test } from '../../../lib/conditions.ts';
import { SetupError } from '../../../lib/errors.ts';
import { placeholdersIn, solePlaceholder } from '../../../lib/text/placeholders.ts';
import type { Tools } from './tools.ts';

/** The shapes that patterns usually ask for. */
const TEXTS = [
  ...['sample', 'web-1', 'web1', 'web_1', '1', '1.2.3', 'v1.2.3', 'v1', 'abc1234', 'a1'.repeat(20), 'SAMPLE', 'OPS-1'],
  ...['192.0.2.1', 'web-1.example.com', 'https://example.com/', 'someone@example.com', 'team/sample', '/sample'],
  ...['2026-11-02', '2026-11-02T09:00:00Z', '09:00', '5m', '00000000-0000-4000-8000-000000000000'],
];
const EXAMPLE = /(?:such as|e\.g\.|for example|like),? ["“`]?([^\s"”`,]*[^\s"”`,.)])/i;
const t = messages('en').runbooks;

export interface Subject {
  runbook: Runbook;
  tools: Tools;
  rules: ToolRules;
}

/** Each parameter as it was given, or its default, or else made up. */
export function chooseParams(subject: Subject, given: Record<string, string>): RunValues {
  const { runbook, tools } = subject;
  const stray = Object.keys(given).find((name) => !Object.hasOwn(runbook.params, name));
  if (stray !== undefined) throw new SetupError(t.noSuchParam(runbook.name, stray, Object.keys(runbook.params)));
  const schemas = schemasOf(runbook, (name) => tools.get(name));
  const { values, missing, problems } = checkValues(schemas, given, t);
  if (problems.length > 0) throw new SetupError(problems.join('\n'));
  for (const name of missing) {
    const schema = schemas[name] ?? {};
    const valid = (schema.enum ?? [...hintsFor(subject, name), ...samplesOf(schema)]).filter(
      (value) => isOfType(schema, value) && problemWith(schema, value, t.must) === null,
    );
    values[name] = bestOf(subject, values, name, valid);
    if (values[name] !== undefined) continue;
    const must = schema.pattern ? `, which ${problemWith(schema, ' ', t.must) ?? t.must.match(schema.pattern)}` : '';
    throw new SetupError(
      `The drill cannot make up a value for ${name}${must}. Give one: errand drill --runbook ${runbook.name} ${name}=VALUE`,
    );
  }
  return values;
}

function isOfType({ type, enum: choices }: ParamSchema, value: unknown): boolean {
  if (choices) return true;
  if (type === 'array') return Array.isArray(value);
  return type === 'string' || type === 'object' ? typeof value === type : true;
}

function samplesOf(schema: ParamSchema): unknown[] {
  const { type, enum: choices, description = '', minimum, maximum, items } = schema;
  if (choices) return choices;
  if (type === 'boolean') return [true, false];
  if (type === 'integer' || type === 'number') return [1, minimum, maximum].filter((one) => one !== undefined);
  if (type === 'array') return samplesOf(items ?? {}).map((item) => [item]);
  if (type === 'object') return [{}];
  return [...(EXAMPLE.exec(description)?.slice(1) ?? []), ...TEXTS];
}

/** Values that would meet the conditions on it. */
function hintsFor({ runbook, rules }: Subject, name: string): unknown[] {
  const own = [...runbook.approvals, ...runbook.steps].map(({ when }) => when?.[name]);
  const ofTools = callsIn(runbook).flatMap(({ call }) =>
    Object.keys(call.args)
      .filter((argument) => solePlaceholder(call.args[argument]) === name)
      .flatMap((argument) => rules[call.tool]?.approvals?.map(({ when }) => when?.[argument]) ?? []),
  );
  return [...own, ...ofTools].flatMap((test) => (test === undefined ? [] : meeting(test)));
}

function meeting(test: Test): unknown[] {
  if (typeof test !== 'object' || Array.isArray(test)) return [test].flat();
  const { above, below, contains } = test;
  if (above !== undefined) return [above + 1, (above + (below ?? above + 1)) / 2];
  return below !== undefined ? [below - 1] : contains !== undefined ? [contains] : [];
}

/** What a step's result might hold under this name, such as `steps.build.json.version`. */
export function candidatesFor(subject: Subject, name: string): unknown[] {
  const ofArguments = callsIn(subject.runbook).flatMap(({ call }) => {
    const argument = Object.keys(call.args).find((key) => solePlaceholder(call.args[key]) === name);
    const tool = subject.tools.get(call.tool);
    return argument && tool ? samplesOf(propertyOf(tool.inputSchema, argument)) : [];
  });
  return [...hintsFor(subject, name), ...ofArguments, ...TEXTS];
}

/** Of those that the tools accept, the first that leaves most to drill: the most steps, and then the most approvers. */
export function bestOf(subject: Subject, values: RunValues, name: string, candidates: unknown[]): unknown {
  const scored = candidates
    .map((value) => ({ value, trial: { ...values, [name]: value } }))
    .filter(({ trial }) => isAccepted(subject, trial, name))
    .map(({ value, trial }) => ({
      value,
      steps: stepsLeft(subject, trial).length,
      people: strictness(subject, trial),
    }));
  return scored.sort((a, b) => b.steps - a.steps || b.people - a.people)[0]?.value;
}

/** A condition on what has no value yet may still be met. */
function mayHold(when: Record<string, Test> | undefined, values: RunValues): boolean {
  const decided = Object.entries(when ?? {}).filter(([name]) => name in values);
  return holds(Object.fromEntries(decided), (name) => values[name]);
}

function stepsLeft({ runbook }: Subject, values: RunValues): Runbook['steps'] {
  return runbook.steps.filter(({ when }) => mayHold(when, values));
}

function strictness({ runbook, rules }: Subject, values: RunValues): number {
  const ofTools = callsIn(runbook).flatMap(({ call }) => {
    const args = argumentsFor(call, undefined, (name) => values[name]);
    return approvalRuleFor({ tool: call.tool, args }, rules) ?? [];
  });
  return [runbook.approvals.find(({ when }) => mayHold(when, values)) ?? {}, ...ofTools].reduce(
    (sum, { by, count = 1, secondPerson }) => sum + count * (by || secondPerson ? 2 : 1),
    0,
  );
}

function isAccepted(subject: Subject, values: RunValues, name: string): boolean {
  return callsIn({ steps: stepsLeft(subject, values) }).every(({ call }) => {
    const tool = subject.tools.get(call.tool);
    const args = argumentsFor(call, tool, (used) => values[used]);
    return Object.entries(call.args).every(([argument, written]) => {
      const used = placeholdersIn(written);
      const isComplete = used.includes(name) && used.every((one) => one in values);
      return !tool || !isComplete || argumentProblem(tool, argument, args[argument]) === null;
    });
  });
}
