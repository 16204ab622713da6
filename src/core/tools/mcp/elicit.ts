import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import type { CallChannel } from '../../types/tool.ts';
import type { FormValues } from '../../types/view.ts';
import { fieldOf, propertyOf, typedValue } from './fields.ts';
import { wholeCheck } from './schema.ts';

const MAX_TRIES = 5;

type Schema = ElicitRequestFormParams['requestedSchema'];

/** Puts a server's question to the person, and again, with what they typed, while the answer does not fit. */
export async function elicit(
  { message, requestedSchema: schema }: ElicitRequestFormParams,
  ask: NonNullable<CallChannel['elicit']>,
  signal: AbortSignal,
): Promise<ElicitResult> {
  const check = wholeCheck(schema);
  let values: FormValues = {};
  let problem: string | null = null;
  for (let tries = 0; tries < MAX_TRIES && !signal.aborted; tries++) {
    const fields = Object.keys(schema.properties).map((name) =>
      fieldOf(name, propertyOf(schema, name), schema.required?.includes(name) ?? false, values[name]),
    );
    const answer = await ask({ message: problem ? `${message}\n⚠ ${problem}` : message, fields }, signal);
    if (answer.action !== 'accept') return { action: answer.action };
    values = answer.values;
    const content = contentOf(schema, values);
    problem = check(content);
    if (!problem) return { action: 'accept', content };
  }
  return { action: 'cancel' };
}

function contentOf(schema: Schema, values: FormValues): ElicitResult['content'] {
  const entries = Object.keys(schema.properties).map((name) => {
    const property = propertyOf(schema, name);
    const given = values[name] ?? null;
    const isUnticked = Array.isArray(given) && given.length === 0;
    const isNeeded = schema.required?.includes(name) || property.default !== undefined;
    // Boxes left alone say nothing, unless an answer is required or they began ticked.
    if (isUnticked && !isNeeded) return [name, undefined];
    const typed = typedValue(property, given || null) ?? property.default;
    return [name, typed ?? (property.type === 'boolean' && isNeeded ? false : undefined)];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
