import { z } from 'zod';
import { approvalFields, approvalsSchema } from '../../index.ts';
import { conditionsSchema } from '../../lib/conditions.ts';
import { exitCodes, isRegExp, list, section, text, yesOrNo } from '../../lib/settings-fields.ts';
import { placeholdersIn } from '../../lib/text/placeholders.ts';
import { type Pattern, patternProblem, slotNames, titleOfPattern, tokensOf } from '../tools/language/alias-pattern.ts';

const MAX_STEPS = 50;
const MAX_ATTEMPTS = 100;
/** The engine ends a task at 1,000 steps, and each try is one. */
const MAX_TRIES_IN_ALL = 900;
const NAME = /^[\p{L}_][\p{L}\p{N}_-]{0,47}$/u;
const UNIT_SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };
const DURATION = 'must be a time of up to 30 days, such as 30s, 5m or 2h';
const TOOL = 'must name one tool, such as shell.deploy. A placeholder cannot choose it';

const name = z.string().regex(NAME, 'must be a name of letters, digits, _ and -');
const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'must be text, a number, true or false' });
const choices = list(z.union([z.string(), z.number()]), '[staging, prod]').min(1, 'must hold a choice');

/** In seconds. */
const duration = z
  .union([z.number(), z.string()], { error: DURATION })
  .transform((given) => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(?:([smhd])[a-z]*)?$/i.exec(String(given).trim()) ?? [];
    return Number(amount) * (UNIT_SECONDS[unit.toLowerCase()] ?? 1);
  })
  .pipe(z.number({ error: DURATION }).max(30 * 86_400, DURATION));

const param = section({
  type: z.enum(['string', 'integer', 'number', 'boolean'], 'must be string, integer, number or boolean').optional(),
  description: text.optional(),
  choices: choices.optional(),
  pattern: text.refine(isRegExp, 'must be a regular expression').optional(),
  min: z.number().optional(),
  max: z.number().optional(),
  default: scalar.optional(),
});

const callFields = {
  tool: z.string({ error: TOOL }).regex(/^[\w-]+\.[^\s{}]+$/, TOOL),
  args: z.record(z.string(), z.unknown(), { error: 'must map arguments to values' }).default({}),
  allowExitCodes: exitCodes.optional(),
  retry: section({
    attempts: z
      .int('must be a whole number, such as 3')
      .min(1, 'must be at least 1')
      .max(MAX_ATTEMPTS, `must be at most ${MAX_ATTEMPTS}`),
    seconds: duration.default(5),
  }).optional(),
};

const call = section(callFields);
const common = { name: text.optional(), id: name.optional(), when: conditionsSchema.optional() };

const STEP_KINDS = {
  tool: section({ ...common, ...callFields, undo: call.optional() }),
  wait: section({ ...common, wait: duration }),
  ask: section({ ...common, ask: text, choices: choices.max(20, 'must hold at most 20').optional() }),
  stop: section({ ...common, stop: text }),
  approve: section({ ...common, approve: text, ...approvalFields }),
};

const step = z.unknown().transform((given, context) => {
  const kind = (['tool', 'wait', 'ask', 'approve', 'stop'] as const).find((key) => Object.hasOwn(Object(given), key));
  const read = kind && STEP_KINDS[kind].safeParse(given);
  if (read?.success) return read.data;
  const issues = read?.error.issues ?? [
    { code: 'custom', message: 'must have one of tool, wait, ask, approve and stop' },
  ];
  for (const issue of issues) context.addIssue({ ...issue });
  return z.NEVER;
});

const written = section({
  say: z
    .union([text.transform((one) => [one]), list(text, '[deploy {service}]')], {
      error: 'must be a pattern, or a list of them',
    })
    .default([]),
  title: text.optional(),
  description: text.optional(),
  params: z
    .record(
      name,
      z.preprocess((given) => (Array.isArray(given) ? { choices: given } : given), param),
      { error: 'must map names to parameters' },
    )
    .default({}),
  lock: text.optional(),
  duringFreeze: yesOrNo,
  approvals: approvalsSchema.default([]),
  steps: list(step, '[{name: Drain, tool: shell.drain}]')
    .min(1, 'must hold a step')
    .max(MAX_STEPS, `must hold at most ${MAX_STEPS} steps`),
  done: text.optional(),
});

export type RunbookParam = z.output<typeof param>;
export type RunbookCall = z.output<typeof call>;
export type RunbookStep = z.output<typeof step> & { name: string; id: string };

/** It is plain data, so that a run can keep a copy. */
export interface Runbook extends Omit<z.output<typeof written>, 'title' | 'steps' | 'say'> {
  name: string;
  title: string;
  patterns: Pattern[];
  steps: RunbookStep[];
  /** Where it is written: a file, and the keys that lead to it there. */
  source: { file: string; keys: string[] };
}

/** What is wrong, at these keys of a runbook. */
export interface RunbookFault {
  keys: PropertyKey[];
  message: string;
}

export function readRunbook(given: unknown, called: string, source: Runbook['source']): Runbook | RunbookFault[] {
  if (!NAME.test(called)) return [{ keys: [], message: 'must have a name of letters, digits, _ and -' }];
  const { data, error } = written.safeParse(given);
  if (!data) return error.issues.map(faultOf);
  const { say, ...rest } = data;
  const patterns = say.map((pattern) => ({ pattern: pattern.trim(), tokens: tokensOf(pattern.trim()) }));
  const steps = data.steps.map((one, index): RunbookStep => {
    const stepName =
      one.name ??
      ('tool' in one
        ? one.tool
        : 'wait' in one
          ? 'Wait'
          : 'ask' in one
            ? one.ask
            : 'stop' in one
              ? 'Stop'
              : one.approve);
    const slug = one.name
      ?.toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '_')
      .replace(/^_|_$/g, '');
    return { ...one, name: stepName, id: one.id ?? (slug || String(index + 1)) };
  });
  // A placeholder of a pattern is a parameter, and takes its type from the argument that it fills.
  const params = { ...Object.fromEntries(patterns.flatMap(slotNames).map((slot) => [slot, {}])), ...data.params };
  const title = data.title ?? titleOfPattern(say[0] ?? called);
  const runbook = { ...rest, name: called, title, patterns, params, steps, source };
  const faults = faultsIn(runbook);
  return faults.length > 0 ? faults : runbook;
}

function faultOf(issue: z.core.$ZodIssue): RunbookFault {
  if (issue.code !== 'unrecognized_keys') return { keys: issue.path, message: issue.message };
  return { keys: [...issue.path, issue.keys[0] ?? ''], message: `is no setting. That entry ${issue.message}` };
}

/** The names that a step reads before it runs. */
export function namesReadBy(step: RunbookStep): string[] {
  const { undo: _later, when = {}, ...rest } = step as RunbookStep & { undo?: RunbookCall };
  return [...Object.keys(when), ...placeholdersIn(rest)];
}

/** `steps.build.stdout` is the field `stdout` of the step `build`. */
export function resultNamed(placeholder: string): { id: string; field: string } | null {
  const [first, id, ...field] = placeholder.split('.');
  return first === 'steps' && id !== undefined ? { id, field: field.join('.') } : null;
}

function faultsIn(runbook: Runbook): RunbookFault[] {
  const { patterns, params, steps, approvals } = runbook;
  const faults: RunbookFault[] = [];
  const check = (keys: PropertyKey[], names: string[], earlier: RunbookStep[] = []): void => {
    for (const used of names) {
      const result = resultNamed(used);
      const sources = earlier.filter(({ id }) => id === result?.id);
      if (result ? sources.length === 1 && result.field !== '' : Object.hasOwn(params, used)) continue;
      const known = [...Object.keys(params), ...earlier.map(({ id }) => `steps.${id}.…`)].join(', ') || 'none';
      const message =
        sources.length > 1
          ? `uses ${used}, but several steps have that name. Give one an id`
          : `uses ${used}, which is neither a parameter nor an earlier step's result. There are: ${known}`;
      faults.push({ keys, message });
    }
  };
  for (const [index, pattern] of patterns.entries()) {
    const message = patternProblem(pattern);
    if (message) faults.push({ keys: ['say', ...(patterns.length > 1 ? [index] : [])], message });
  }
  for (const key of ['title', 'lock'] as const) check([key], placeholdersIn(runbook[key]));
  for (const [index, { when = {} }] of approvals.entries()) check(['approvals', index, 'when'], Object.keys(when));
  for (const [index, step] of steps.entries()) {
    check(['steps', index], namesReadBy(step), steps.slice(0, index));
    if ('tool' in step) check(['steps', index, 'undo'], placeholdersIn(step.undo), steps.slice(0, index + 1));
    if ('approve' in step && step.count === 0)
      faults.push({ keys: ['steps', index, 'count'], message: 'must be at least 1' });
  }
  check(['done'], placeholdersIn(runbook.done), steps);
  const tries = steps
    .flatMap((step) => ('tool' in step ? [step, step.undo] : []))
    .reduce((sum, one) => sum + (one?.retry?.attempts ?? 1), 0);
  if (tries > MAX_TRIES_IN_ALL)
    faults.push({ keys: ['steps'], message: `allow ${tries} tries in all, and the limit is ${MAX_TRIES_IN_ALL}` });
  return faults;
}
