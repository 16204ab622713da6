import type { z } from 'zod';

export type Tier = 'cheap' | 'strong';

/** A declaration. It holds no control flow, and grants nothing that the config forbids. */
export interface Agent {
  name: string;
  /** One line. With it the assistant may hand the agent work; without it, only code and declared hand-offs do. */
  description?: string;
  instructions: string;
  /** By default it follows the work: strong if it holds a tool that writes, and else cheap. */
  tier?: Tier;
  /** Skills that are always in its prompt. Others that allow the agent are loaded on demand. */
  skills?: string[];
  /** `server.tool` names or patterns. None by default, and never a tool that publishes. */
  tools?: string[];
  /** Of those tools, only the ones that read. */
  readOnly?: boolean;
  /** Its answer must be JSON that fits. */
  output?: z.ZodType;
  /** The agents to which it may hand work. */
  handoffs?: string[];
}

export function defineAgent(agent: Agent): Agent {
  return agent;
}
