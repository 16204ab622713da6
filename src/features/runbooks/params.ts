import {
  type FormValues,
  type ObjectSchema,
  type Property,
  propertyOf,
  shorten,
  type Tool,
  type ToolArguments,
  typedValue,
  wholeCheck,
} from '../../index.ts';
import { fillValue, solePlaceholder } from '../../lib/text/placeholders.ts';
import type { Runbook, RunbookCall } from './definition.ts';
import type { Messages } from './wording.ts';

const MAX_TEXT_LENGTH = 500;
/** A control character, or what Slack would show as a link or a name, could make an approval say other than what runs. */
const MISLEADING = /\p{Cc}|[\u202a-\u202e\u2066-\u2069]|<(?:[@#!]|https?:|mailto:)[^<>]*>/iu;

export type RunValues = Record<string, unknown>;

/** A parameter as a JSON Schema: what the runbook declares, over what the argument that it fills asks for. */
export type ParamSchema = Property & { pattern?: string; minimum?: number; maximum?: number };

/** Each step's call and each undo, with the keys that lead to it. */
export function callsIn({ steps }: Pick<Runbook, 'steps'>): { call: RunbookCall; keys: PropertyKey[] }[] {
  return steps.flatMap((step, index) => {
    if (!('tool' in step)) return [];
    return [
      { call: step, keys: ['steps', index] },
      ...(step.undo ? [{ call: step.undo, keys: ['steps', index, 'undo'] }] : []),
    ];
  });
}

export function schemasOf(runbook: Runbook, findTool: (name: string) => Tool | undefined): Record<string, ParamSchema> {
  // A step that may be left out need not take every value, so only the others say what a parameter is.
  const sure = callsIn({ steps: runbook.steps.filter(({ when }) => !when) });
  const ofArgument = (name: string, calls: typeof sure): ParamSchema | undefined =>
    calls.flatMap(({ call }) => {
      const argument = Object.keys(call.args).find((key) => solePlaceholder(call.args[key]) === name);
      const tool = findTool(call.tool);
      return argument && tool ? propertyOf(tool.inputSchema as ObjectSchema, argument) : [];
    })[0];
  const entries = Object.entries(runbook.params).map(([name, param]) => {
    const {
      type,
      description,
      enum: listed,
      pattern,
      minimum,
      maximum,
      items,
    } = ofArgument(name, sure) ?? { type: ofArgument(name, callsIn(runbook))?.type };
    const isNumeric = param.choices?.every((choice) => typeof choice === 'number');
    const schema: ParamSchema = {
      type: param.type ?? type ?? (isNumeric ? 'number' : typeof (param.default ?? '')),
      description: param.description ?? description,
      enum: param.choices ?? listed,
      pattern: param.pattern ? `^(?:${param.pattern})$` : pattern,
      minimum: param.min ?? minimum,
      maximum: param.max ?? maximum,
      default: param.default,
      items,
    };
    // YAML reads the choice 1.2 as a number, whatever the tool wants.
    if (schema.type === 'string')
      Object.assign(schema, { enum: schema.enum?.map(String), default: param.default?.toString() });
    return [name, schema];
  });
  return Object.fromEntries(entries);
}

export function problemWith(
  { type, enum: choices, pattern, minimum, maximum }: ParamSchema,
  value: unknown,
  t: Messages['runbooks']['must'],
): string | null {
  if (choices && !choices.includes(value)) return t.oneOf(choices.map(String));
  if (type === 'boolean') return typeof value === 'boolean' ? null : t.boolean;
  if (type === 'integer' || type === 'number') {
    if (typeof value !== 'number' || (type === 'integer' && !Number.isInteger(value))) return t[type];
    if (minimum !== undefined && value < minimum) return t.atLeast(minimum);
    return maximum !== undefined && value > maximum ? t.atMost(maximum) : null;
  }
  const texts = [value].flat().filter((item) => typeof item === 'string');
  if (texts.some((item) => item.length > MAX_TEXT_LENGTH || MISLEADING.test(item))) return t.oneLine(MAX_TEXT_LENGTH);
  return pattern && !texts.every((item) => new RegExp(pattern).test(item))
    ? t.match(pattern.replace(/^\^\(\?:(.*)\)\$$/, '$1'))
    : null;
}

export interface CheckedValues {
  values: RunValues;
  missing: string[];
  /** A sentence for each value that does not fit. */
  problems: string[];
}

/** What was typed, sent or filled in, as each parameter's own type, or else its default. */
export function checkValues(
  schemas: Record<string, ParamSchema>,
  given: FormValues,
  t: Messages['runbooks'],
): CheckedValues {
  const checked: CheckedValues = { values: {}, missing: [], problems: [] };
  for (const [name, schema] of Object.entries(schemas)) {
    const typed = Object.hasOwn(given, name) ? (given[name] ?? '') : '';
    const value = typed === '' ? schema.default : typedValue(schema, typeof typed === 'string' ? typed.trim() : typed);
    const problem = value === undefined ? null : problemWith(schema, value, t.must);
    if (value === undefined) checked.missing.push(name);
    else if (problem) checked.problems.push(t.badValue(name, shorten(String(typed || value), 60), problem));
    else checked.values[name] = value;
  }
  return checked;
}

/** The call's arguments, each as the type that its tool wants: a number for "3", and text for 3. */
export function argumentsFor(
  { args }: RunbookCall,
  tool: Tool | undefined,
  lookUp: (name: string) => unknown,
): ToolArguments {
  const entries = Object.entries(args).map(([name, written]) => {
    const value = fillValue(written, lookUp);
    if (!tool || typeof value === 'object' || value === undefined) return [name, value];
    const property = propertyOf(tool.inputSchema as ObjectSchema, name);
    return [
      name,
      property.type === undefined && !property.enum ? value : (typedValue(property, String(value)) ?? value),
    ];
  });
  return Object.fromEntries(entries);
}

/** What the tool finds wrong with one argument, whatever the others are. */
export function argumentProblem(tool: Tool, name: string, value: unknown): string | null {
  const { properties = {}, required: _others, ...rest } = tool.inputSchema;
  return wholeCheck({ ...rest, properties: { [name]: properties[name] ?? {} } })({ [name]: value });
}
