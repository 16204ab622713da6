import picomatch from 'picomatch';
import type { AgentRule } from '../config/guardrails.ts';
import type { Origin } from '../types/request.ts';

export type Denial = 'disabled' | 'person' | 'place';

export interface AgentUse {
  agent: string;
  person: string;
  origin: Pick<Origin, 'channel' | 'direct'> | null;
}

/** Null if the use is allowed. Every rule that names the agent must allow it, so their order does not matter. */
export function agentDenial(rules: Record<string, AgentRule>, { agent, person, origin }: AgentUse): Denial | null {
  const place = origin?.channel && !origin.direct ? origin.channel : 'direct';
  for (const [pattern, { enabled, people, channels }] of Object.entries(rules)) {
    if (!picomatch.isMatch(agent, pattern, { nocase: true })) continue;
    if (enabled === false) return 'disabled';
    if (people && !people.includes(person)) return 'person';
    if (channels && !channels.includes(place)) return 'place';
  }
  return null;
}
