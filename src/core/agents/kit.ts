import type { Language, ReadingContext } from '../../features/todos/language/reading.ts';
import type { Db } from '../database/schema.ts';
import type { Models } from '../models/models.ts';
import type { SkillLibrary } from '../skills/library.ts';
import type { ToolHost } from '../tools/host.ts';
import type { Tool } from '../tools/mcp/tool.ts';
import type { Agent, Tier } from '../types/agent.ts';
import type { StepContext } from '../types/workflow.ts';
import type { Job } from './job.ts';
import type { Principal } from './toolbox.ts';

/** What planning, turns and calls use of the agent runtime. */
export interface Kit {
  db: Db;
  host: ToolHost;
  models: Models;
  skills: SkillLibrary;
  named(name: string, language: Language): Agent;
  toolsOf(agent: Agent, principal: Principal): Tool[];
}

/** The model policy: planning and anything that may write get the strong tier, unless the agent names its own. */
export function tierFor(agent: Agent, work: 'planning' | Tool[]): Tier {
  return agent.tier ?? (work === 'planning' || work.some(({ risk }) => risk !== 'read') ? 'strong' : 'cheap');
}

/** Runs the hooks before an agent, once in a task. They may refuse it, or change what it is asked. */
export async function enter(kit: Kit, task: StepContext, job: Job, name: string): Promise<Agent> {
  const agent = kit.named(name, task.language);
  if (!job.entered.includes(name)) {
    job.request = await task.runHooks('beforeAgent', { agent: name, value: job.request });
    job.entered.push(name);
  }
  return agent;
}

export function timeOf({ now, person }: Pick<StepContext, 'now' | 'person'>): ReadingContext {
  return { now, zone: person.zone, locale: person.locale ?? undefined };
}
