import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { messages } from '../../core/wording/index.ts';
import { agentWorkflow } from './agent.ts';
import { costWorkflow } from './cost.ts';

export function agentsFeature(parts: Pick<Parts, 'agents' | 'host' | 'config' | 'db'>): Feature {
  return {
    workflows: [agentWorkflow(parts), costWorkflow(parts)],
    help(language) {
      const { help } = messages(language).agents;
      return parts.agents.available() ? [help.ask, help.cost] : [help.cost];
    },
  };
}
