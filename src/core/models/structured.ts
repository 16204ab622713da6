import { z } from 'zod';
import type { Message, ModelReply } from './exchange.ts';
import type { ModelRequest, Models, Payer } from './models.ts';

export type Checked<Value> = { value: Value } | { problem: string };

const MAX_PROBLEMS = 5;
const MAX_ECHOED_LENGTH = 8000;

/** Said in the prompt, since compatible servers disagree on how to be given a schema. */
export function jsonInstruction(schema: z.ZodType): string {
  const { $schema: _draft, ...shape } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return `Answer with JSON alone. It must fit this JSON Schema:\n${JSON.stringify(shape)}`;
}

/** Models wrap their JSON in a fence or in a sentence. Undefined when there is none. */
export function jsonIn(text: string): unknown {
  const between = (open: string, close: string): string => text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
  const fenced = text.split('```')[1]?.replace(/^json/i, '') ?? '';
  const listFirst = text.includes('[') && text.indexOf('[') < text.indexOf('{');
  const bracketed = [between('{', '}'), between('[', ']')];
  for (const candidate of [text, fenced, ...(listFirst ? bracketed.toReversed() : bracketed)]) {
    try {
      return JSON.parse(candidate);
    } catch {}
  }
  return undefined;
}

export function readReply<Value>({ text, truncated }: ModelReply, schema: z.ZodType<Value>): Checked<Value> {
  if (truncated) return { problem: 'It was cut off at the limit on output. Be briefer.' };
  const found = jsonIn(text);
  if (found === undefined) return { problem: 'It holds no valid JSON.' };
  const parsed = schema.safeParse(found);
  if (parsed.success) return { value: parsed.data };
  const issues = parsed.error.issues.slice(0, MAX_PROBLEMS);
  return { problem: issues.map(({ path, message }) => `${path.join('.') || 'the answer'}: ${message}`).join('; ') };
}

/** Tool calls are left out of the echo: none was offered, and each would need an answer. */
export function correction({ text }: ModelReply, problem: string): Message[] {
  return [
    { role: 'assistant', content: text.slice(0, MAX_ECHOED_LENGTH) || '(nothing)' },
    { role: 'user', content: `That answer cannot be used. ${problem}\nAnswer again, in the form asked for.` },
  ];
}

/** Asks once more if the answer does not pass. Null if the second does not either. */
export async function callChecked<Value>(
  models: Models,
  task: Payer,
  request: ModelRequest,
  check: (reply: ModelReply) => Checked<Value>,
): Promise<{ value: Value } | null> {
  const reply = await models.call(task, request);
  const first = check(reply);
  if ('value' in first) return first;
  const messages = [...request.messages, ...correction(reply, first.problem)];
  const second = check(await models.call(task, { ...request, messages }));
  return 'value' in second ? second : null;
}
