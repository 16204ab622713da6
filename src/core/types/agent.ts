import type { z } from 'zod';

export type Tier = 'cheap' | 'strong';

/** A declaration. It holds no control flow, and grants nothing that the config forbids. */
export interface Agent {
  name: string;
  /** One line. With it the router may pick the agent for a request; without it, only code and hand-offs do. */
  description?: string;
  instructions: string;
  /** By default it follows the work: strong to plan and for steps that may write, cheap for the rest. */
  tier?: Tier;
  /** Skills that are always in its prompt. Others that allow the agent are loaded on demand. */
  skills?: string[];
  /** `server.tool` names or patterns. None by default, and never a tool that publishes. */
  tools?: string[];
  /** Of those tools, only the ones that read. */
  readOnly?: boolean;
  /** Its answer must be JSON that fits. */
  output?: z.ZodType;
  /** The agents to which it may hand a step. */
  handoffs?: string[];
}

export function defineAgent(agent: Agent): Agent {
  return agent;
}
