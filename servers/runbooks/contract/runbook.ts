import { z } from 'zod';
import { fillText, valueAt } from '../../../src/lib/text/placeholders.ts';

export interface RunbookOutline {
  name: string;
  /** With placeholders. */
  title: string;
  description?: string;
  /** By name. */
  params: Record<string, { description?: string; choices?: (string | number)[]; default?: string | number | boolean }>;
}

export const RUNBOOK_TOOLS = {
  list: {
    description: 'Lists the team’s runbooks: procedures such as a deploy, with their parameters.',
    risk: 'read',
    input: z.strictObject({}),
    output: z.object({
      runbooks: z.array(
        z.object({
          name: z.string(),
          title: z.string(),
          description: z.string().optional(),
          params: z.record(z.string(), z.unknown()),
        }),
      ),
    }),
  },
  propose: {
    description:
      'Puts a button for a runbook under your answer. Nothing runs until the person presses it and it is approved, so never say that it has run.',
    risk: 'read',
    input: z.strictObject({
      runbook: z.string().describe('Its name'),
      values: z
        .record(z.string(), z.union([z.string().max(200), z.number(), z.boolean()]))
        .default({})
        .describe('By parameter. Leave out what you do not know'),
    }),
    output: z.object({ runbook: z.string(), values: z.record(z.string(), z.string()), title: z.string() }),
  },
} as const;

export type Proposal = z.output<(typeof RUNBOOK_TOOLS)['propose']['output']>;

/** A parameter that has no value yet keeps its braces. */
export function titleOfRun({ title, params }: RunbookOutline, values: Record<string, unknown>): string {
  return fillText(title, (name) => valueAt(values, name) ?? params[name]?.default ?? `{${name}}`);
}
