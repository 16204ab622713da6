import { DateTime } from 'luxon';
import { isRecord } from '../../lib/record.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import type { Checked } from '../models/structured.ts';
import type { Tool } from '../tools/mcp/tool.ts';
import type { ToolArguments } from '../types/tool.ts';
import { allows, alternatives, MAX_DEPTH, type Schema } from './json-schema.ts';
import { readPeriod } from './periods.ts';
import { endOf, takesTime, written } from './time-fields.ts';

/** A date and a time that lack their seconds, or their offset, which is then the person's. */
const CLOCK_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d|Z|[+-]\d\d:\d\d)?$/;

interface Normalising extends ReadingContext {
  root: Schema;
}

/** Arguments as the tool wants them, or what is still wrong with them. */
export function checkedArguments(tool: Tool, input: unknown, context: ReadingContext): Checked<ToolArguments> {
  const root = tool.inputSchema as Schema;
  const value = normalise(input === '' ? {} : (input ?? {}), root, '', { ...context, root }, 0);
  if (!isRecord(value)) return { problem: 'The arguments are not a valid JSON object.' };
  const { confirm: _claimed, ...args } = value;
  const problem = tool.check(tool.takesConfirm ? { ...args, confirm: true } : args);
  return problem === null ? { value: args } : { problem };
}

/** Mends only what has one reading: "5" for a number, null for "not given", "last week" for dates. */
function normalise(value: unknown, schema: Schema, name: string, context: Normalising, depth: number): unknown {
  if (depth > MAX_DEPTH) return value;
  const options = alternatives(schema, context.root);
  const given = typeof value === 'string' ? fromText(value, options, name, context) : value;
  if (Array.isArray(given)) {
    const items = options.find((option) => option.items)?.items ?? {};
    return given.map((item) => normalise(item, items, name, context, depth + 1));
  }
  const [shape, ...others] = options.filter((option) => option.properties);
  if (!isRecord(given) || !shape?.properties || others.length > 0) return given;

  const { properties, required = [] } = shape;
  const entries = Object.entries(withBothEnds(given, properties, context)).flatMap(([key, inner]) => {
    const property = Object.hasOwn(properties, key) ? properties[key] : undefined;
    if (!property) return [[key, inner]];
    const meansAbsent =
      inner === null && !required.includes(key) && !allows(alternatives(property, context.root), 'null');
    return meansAbsent ? [] : [[key, normalise(inner, property, key, context, depth + 1)]];
  });
  return Object.fromEntries(entries);
}

function fromText(text: string, options: Schema[], name: string, context: Normalising): unknown {
  const listed = options.flatMap((option) => option.enum ?? []);
  if (listed.includes(text)) return text;
  if (listed.length > 0) return listed.find((item) => String(item).toLowerCase() === text.toLowerCase()) ?? text;
  if (allows(options, 'string')) {
    const moment =
      options.some(({ format }) => format === 'date-time') &&
      CLOCK_TIME.test(text) &&
      DateTime.fromISO(text.replace(' ', 'T'), { zone: context.zone, setZone: true });
    if (moment) return moment.toISO({ suppressMilliseconds: true }) ?? text;
    const period = takesTime(options, name) ? readPeriod(text, context) : null;
    return period ? written(period, name, options) : text;
  }
  for (const { properties = {} } of options) {
    const ends = Object.keys(properties).flatMap((key) =>
      endOf(key, properties) ? [key, endOf(key, properties)] : [],
    );
    if (ends.length > 0 && readPeriod(text, context))
      return Object.fromEntries(ends.slice(0, 2).map((key) => [key, text]));
  }
  try {
    const parsed: unknown = JSON.parse(text);
    // A long id would lose digits as a number.
    return Number.isInteger(parsed) && !Number.isSafeInteger(parsed) ? text : parsed;
  } catch {
    return text;
  }
}

/** "Last week" at the start of a range gives its end too. A single day, as in "from Friday", leaves the end open. */
function withBothEnds(
  given: Record<string, unknown>,
  properties: Record<string, Schema>,
  context: Normalising,
): Record<string, unknown> {
  const filled = { ...given };
  for (const [key, value] of Object.entries(given)) {
    const end = endOf(key, properties);
    if (!end || (filled[end] ?? null) !== null || typeof value !== 'string') continue;
    const period = takesTime(alternatives(properties[end] ?? {}, context.root), end)
      ? readPeriod(value, context)
      : null;
    if (period && period.end.diff(period.start, 'hours').hours > 25) filled[end] = value;
  }
  return filled;
}
