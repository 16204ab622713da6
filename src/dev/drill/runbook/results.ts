import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { COMMAND_FAILED, PROBLEM_META } from '../../../core/types/tool.ts';
import {
  namesReadBy,
  type Runbook,
  type RunbookCall,
  type RunbookStep,
  resultNamed,
} from '../../../features/runbooks/definition.ts';
import type { RunValues } from '../../../features/runbooks/params.ts';
import { keptOf, resultFields } from '../../../features/runbooks/results.ts';
import { SetupError } from '../../../lib/errors.ts';
import { placeholdersIn } from '../../../lib/text/placeholders.ts';
import { bestOf, candidatesFor, type Subject } from './values.ts';

const COMMAND = { succeeded: true, exitCode: 0, signal: null, stdout: '', stderr: '', truncated: false };
const COMMAND_FIELDS = ['text', 'json', ...Object.keys(COMMAND)];
const FAILURE = 'The drill makes this call fail.';

const isCommand = ({ tool }: RunbookCall): boolean => tool.startsWith('shell.');

/** The names under which steps and undos read this step's result. */
export function namesRead({ steps }: Runbook, { id }: RunbookStep): string[] {
  const all = steps.flatMap((step) => [...namesReadBy(step), ...placeholdersIn('undo' in step ? step.undo : null)]);
  return [...new Set(all)].filter((name) => resultNamed(name)?.id === id);
}

export function makeUp(subject: Subject, values: RunValues, name: string, among?: unknown[]): unknown {
  const value = bestOf(subject, values, name, among ?? candidatesFor(subject, name));
  if (value !== undefined) return value;
  throw new SetupError(
    `The drill cannot make up a {${name}} that the later steps accept. Give one: errand drill --runbook ${subject.runbook.name} ${name}=VALUE`,
  );
}

/** An answer that holds all that the runbook reads of this step, and the values that the run then has. */
export function resultOf(
  subject: Subject,
  step: RunbookStep & RunbookCall,
  known: RunValues,
): { result: CallToolResult; values: RunValues } {
  const values = { ...known };
  const fields: Record<string, unknown> = {};
  for (const name of namesRead(subject.runbook, step)) {
    const path = resultNamed(name)?.field.split('.') ?? [];
    if (isCommand(step) && !COMMAND_FIELDS.includes(path[0] ?? '')) {
      throw new SetupError(
        `The runbook reads {${name}}, which a command never gives. Its result has ${COMMAND_FIELDS.join(', ')}.`,
      );
    }
    values[name] ??= makeUp(subject, values, name, isCommand(step) ? possibleIn(step, path[0]) : undefined);
    put(fields, path, values[name]);
  }
  const { json, text: said, ...own } = fields;
  const text = json === undefined ? String(own.stdout ?? said ?? 'ok') : JSON.stringify(json);
  const output = isCommand(step) ? { ...COMMAND, ...own, stdout: text } : Object.keys(own).length > 0 ? own : null;
  return {
    result: { content: [{ type: 'text', text }], ...(output && { structuredContent: output }) },
    values: { ...values, ...keptOf(subject.runbook, step, resultFields({ output, text })) },
  };
}

/** A command that ends otherwise fails its step. */
function possibleIn({ allowExitCodes = [] }: RunbookCall, field: string | undefined): unknown[] | undefined {
  if (field === 'exitCode') return [0, ...allowExitCodes];
  if (field === 'succeeded') return allowExitCodes.length > 0 ? [true, false] : [true];
  return field === 'truncated' ? [false] : undefined;
}

function put(into: Record<string, unknown>, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length === 0) into[key] ??= value;
  else {
    if (!Object.hasOwn(into, key) || typeof into[key] !== 'object') into[key] = {};
    put(into[key] as Record<string, unknown>, rest, value);
  }
}

/** Either kind of failure may have changed something. */
export function failureOf(call: RunbookCall): CallToolResult {
  const failure: CallToolResult = { isError: true, content: [{ type: 'text', text: FAILURE }] };
  if (!isCommand(call)) return failure;
  let exitCode = 1;
  while (call.allowExitCodes?.includes(exitCode)) exitCode += 1;
  const structuredContent = { ...COMMAND, succeeded: false, exitCode, stderr: FAILURE };
  return { ...failure, structuredContent, _meta: { [PROBLEM_META]: COMMAND_FAILED } };
}
