import { z } from 'zod';
import type { Instead, Origin, Upload } from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';

export const MAX_PLAN_STEPS = 20;
export const AGENT_WORKFLOW = 'agent';
export const DEFAULT_AGENT = 'assistant';

const words = z.string().trim();

const planStepSchema = z.object({
  title: words.min(1),
  input: words.default(''),
  output: words.default(''),
  /** Besides these it may use any tool that reads. */
  tools: z.array(words).default([]),
  /** The one call that is the whole step. It takes no model. */
  call: z.object({ tool: words, args: z.record(z.string(), z.unknown()).default({}) }).nullish(),
  agent: words.nullish(),
});
export type PlanStep = z.output<typeof planStepSchema>;

/** The input of the agent workflow. */
export const assignmentSchema = z.object({
  text: words.min(1),
  agent: words.default(DEFAULT_AGENT),
  skills: z.array(words).default([]),
  /** A ready plan, as a template has it, which code then follows. */
  plan: z.object({ steps: z.array(planStepSchema).min(1).max(MAX_PLAN_STEPS) }).optional(),
  files: z.array(z.custom<Upload>()).optional(),
  /** Where it was asked, if it has been moved to the DM. */
  from: z.custom<Origin>().optional(),
  /** How the rules read it, for when no model answers. With no `workflow` they could not. */
  byRule: z.custom<Partial<Instead>>().optional(),
});
export type Assignment = z.output<typeof assignmentSchema>;

/** A step with nothing to say but its title. */
export function soleStep(title: string, tools: string[]): PlanStep {
  return { title, input: '', output: '', tools };
}

/** Slack makes a link of "notes.md" as of any address. A model should see what was typed. */
export function asTypedText(wireText: string): string {
  return decodeSlackText(wireText).replace(
    /<((?:https?|mailto):[^\s<>|]+)(?:\|([^<>]*))?>/g,
    (_token, url: string, label?: string) => {
      if (!label) return url;
      return url.replace(/^(?:https?:\/\/|mailto:)/, '') === label || url === label ? label : `${label} (${url})`;
    },
  );
}
