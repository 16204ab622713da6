import { z } from 'zod';
import type { OfferedTool } from '../../../index.ts';

/** Tools of the runtime itself. No server's tool has such a name, since those hold two underscores or a hash. */
export const CONTROLS = {
  read_result: z
    .object({
      id: z.string().describe('Such as r2'),
      offset: z.coerce.number().int().min(0).default(0).describe('The character to start at'),
    })
    .describe('Read more of an earlier result that was cut.'),
  read_skill: z
    .object({
      name: z.string().describe('The skill'),
      file: z.string().nullish().describe('One of its files, in place of its instructions'),
      inputs: z.record(z.string(), z.unknown()).nullish().describe('Values for its placeholders'),
    })
    .describe('Read the method for a kind of work.'),
  hand_off: z
    .object({
      agent: z.string().describe('Who should take over'),
      note: z.string().default('').describe('What they need to know'),
    })
    .describe('Give this step to another agent.'),
  ask_person: z
    .object({
      question: z.string().trim().min(1).max(2000).describe('One short question'),
      options: z.array(z.string().trim().min(1)).max(5).nullish().describe('Likely answers, shown as buttons'),
    })
    .describe('Ask the person for something that you need and cannot look up, and wait. Never for approval.'),
};

export type Control = keyof typeof CONTROLS;
export type ControlInput<Name extends Control> = z.output<(typeof CONTROLS)[Name]>;

export function offerControl(name: Control, more = ''): OfferedTool {
  const { $schema: _draft, description, ...inputSchema } = z.toJSONSchema(CONTROLS[name], { io: 'input' });
  return { name, description: `${description} ${more}`.trim(), inputSchema };
}
