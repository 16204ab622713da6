import type { z } from 'zod';
import { FENCE_RULE, fence } from '../guardrails/fence.ts';
import type { ModelReply } from '../models/exchange.ts';
import { ModelDown, type Models, OverLimit } from '../models/models.ts';
import { type Checked, callChecked, jsonInstruction, readReply } from '../models/structured.ts';
import type { SkillLibrary } from '../skills/library.ts';
import type { Agent } from '../types/agent.ts';
import type { StepContext } from '../types/workflow.ts';
import { paragraphs, skillsInUse, skillText } from './skills.ts';

export interface Asking<Value> {
  prompt: string;
  /** What to work from, by title. It reaches the model as data, never as instructions. */
  material?: string | Record<string, unknown>;
  /** By default the agent's own output schema. With neither, the answer is prose. */
  schema?: z.ZodType<Value>;
}

/** One answer from an agent, with no tools. Null when the model fails or its answer cannot be used. */
export async function askAgent<Value>(
  { models, skills }: { models: Models; skills: SkillLibrary },
  task: StepContext,
  agent: Agent,
  { prompt, material = {}, schema: given }: Asking<Value>,
): Promise<Value | null> {
  const schema = (given ?? agent.output) as z.ZodType<Value> | undefined;
  const asked = await task.runHooks('beforeAgent', { agent: agent.name, value: prompt });
  const methods = await Promise.all(skillsInUse(await skills.current(), agent, []).map((skill) => skillText(skill)));
  const system = paragraphs(agent.instructions, ...methods, FENCE_RULE, schema && jsonInstruction(schema));
  const sources = Object.entries(typeof material === 'string' ? { material } : material).map(([title, value]) =>
    fence(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''), { title }),
  );
  const content = paragraphs(...sources, asked);
  try {
    const answer = await callChecked(
      models,
      task,
      { agent: agent.name, tier: agent.tier ?? 'cheap', system, messages: [{ role: 'user', content }] },
      (reply) => (schema ? readReply(reply, schema) : (readProse(reply) as Checked<Value>)),
    );
    return answer && ((await task.runHooks('afterAgent', { agent: agent.name, value: answer.value })) as Value);
  } catch (error) {
    if (!(error instanceof ModelDown || error instanceof OverLimit)) throw error;
    task.log.warn({ agent: agent.name, cause: error.message }, 'going on without the model');
    return null;
  }
}

function readProse({ text, truncated }: ModelReply): Checked<string> {
  if (truncated) return { problem: 'It was cut off at the limit on output. Be briefer.' };
  return text === '' ? { problem: 'It is empty.' } : { value: text };
}
