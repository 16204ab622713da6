import { z } from 'zod';
import type { OfferedTool } from '../../../index.ts';
import { type Checked, jsonIn } from '../../../index.ts';
import { isRecord } from '../../../lib/record.ts';

const text = z.string().trim();

/** Tools of the loop itself. No server's tool has such a name, since those hold two underscores or a hash. */
export const CONTROLS = {
  plan: z
    .object({
      steps: z
        .array(
          z.object({
            title: text.min(1),
            input: text.default('').describe('What it needs'),
            output: text.default('').describe('What it gives'),
          }),
        )
        .min(1)
        .max(20),
      current: z.coerce.number().int().min(1).default(1).describe('The step that you are on, from 1'),
    })
    .describe('Show the person your plan, move on in it, or replace it. Keep its texts to a few words.'),
  find_tools: z
    .object({ query: text.default('').describe('English keywords, or tool names'), group: text.optional() })
    .describe('Get the descriptions and arguments of more tools.'),
  use_tool: z
    .object({ name: text.describe('Such as files.read'), arguments: z.record(z.string(), z.unknown()).default({}) })
    .describe('Call any of your tools by its name.'),
  read_result: z
    .object({ id: text.describe('Such as r2'), offset: z.coerce.number().int().min(0).default(0) })
    .describe('Read more of a result or a file that was cut.'),
  read_skill: z
    .object({
      name: text,
      file: text.optional().describe('One of its files'),
      inputs: z.record(z.string(), z.unknown()).optional(),
    })
    .describe('Read the method for a kind of work.'),
  hand_off: z
    .object({
      agent: text,
      task: text.default('').describe('What they should do, and need to know'),
      final: z.boolean().default(false).describe('Their answer goes to the person, not back to you'),
    })
    .describe('Give work to another agent, which has its own tools.'),
  ask_person: z
    .object({
      question: text.min(1).max(2000),
      options: z.array(text.min(1)).max(5).optional().describe('Likely answers'),
    })
    .describe('Ask for something that you need and cannot look up, and wait. Never for approval.'),
  move_to_dm: z
    .object({})
    .describe(
      "Go on in the requester's DM. Use it if you need their own to-dos, drafts, memories or private channels, which you cannot read here.",
    ),
};

export type Control = keyof typeof CONTROLS;
export type ControlInput<Name extends Control> = z.output<(typeof CONTROLS)[Name]>;

export function isControl(name: string): name is Control {
  return Object.hasOwn(CONTROLS, name);
}

export function readControl<Name extends Control>(name: Name, given: unknown): Checked<ControlInput<Name>> {
  // Models write null for what they leave out, and some write an object as a string of JSON.
  const entries = Object.entries(isRecord(given) ? given : {}).filter(([, value]) => value !== null);
  const mended = entries.map(([key, value]) => [
    key,
    ['arguments', 'steps'].includes(key) && typeof value === 'string' ? (jsonIn(value) ?? value) : value,
  ]);
  const { data, error } = CONTROLS[name].safeParse(Object.fromEntries(mended));
  return error ? { problem: z.prettifyError(error) } : { value: data as ControlInput<Name> };
}

export function offerControl(name: Control, more = ''): OfferedTool {
  const { $schema: _draft, description, ...schema } = z.toJSONSchema(CONTROLS[name], { io: 'input' });
  // Bounds and defaults are checked here, and would only lengthen each prompt.
  const brief = JSON.stringify(schema, (key, value) =>
    /^(?:default|propertyNames|(?:min|max)(?:imum|Length|Items))$/.test(key) ? undefined : value,
  );
  return { name, description: `${description} ${more}`.trim(), inputSchema: JSON.parse(brief) };
}
