import { z } from 'zod';

const MAX_PLAN_STEPS = 20;
export const AGENT_WORKFLOW = 'agent';
export const DEFAULT_AGENT = 'assistant';
const words = z.string().trim();

const planStepSchema = z.object({
  title: words.min(1).describe('What the step does, in a few words'),
  input: words.default('').describe('What it needs'),
  output: words.default('').describe('What it should produce'),
  tools: z.array(words).default([]).describe('The only tools that it may use'),
  call: z
    .object({ tool: words, args: z.record(z.string(), z.unknown()).default({}) })
    .nullish()
    .describe('The one call that is the whole step, if every argument is known now'),
  agent: words.nullish().describe('Another agent that should do it'),
});
export type PlanStep = z.output<typeof planStepSchema>;

export const planSchema = z.object({ steps: z.array(planStepSchema).min(1).max(MAX_PLAN_STEPS) });

/** The input of the agent workflow. */
export const assignmentSchema = z.object({
  text: words.min(1),
  agent: words.default(DEFAULT_AGENT),
  skills: z.array(words).default([]),
  /** With a plan, nothing is planned. */
  plan: planSchema.optional(),
});
export type Assignment = z.output<typeof assignmentSchema>;

/** A step with nothing to say but its title. */
export function soleStep(title: string, tools: string[]): PlanStep {
  return { title, input: '', output: '', tools };
}
