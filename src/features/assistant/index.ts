import { defineFeature, withDefaults } from '../../index.ts';
import { agentWorkflow } from './agent.ts';
import { assistant, researcher, writer } from './agents.ts';
import { costWorkflow, spendingNote } from './cost.ts';
import { modelRule } from './routing/route-by-model.ts';
import { skills } from './skills.ts';
import { wording } from './wording.ts';

export const assistantFeature = defineFeature({
  name: 'assistant',
  uses: ['todos'],
  wording,
  agents: [assistant, researcher, writer],
  setUp: (services) => ({
    workflows: [
      agentWorkflow(services),
      ...withDefaults({ significance: 'chore' }, [costWorkflow(services), skills(services.skills)]),
    ],
    lateRules: [modelRule(services)],
    hooks: [spendingNote(services)],
    help(language) {
      const { help } = services.words(language).agents;
      return services.agents.available() ? [help.ask, help.cost] : [help.cost];
    },
  }),
});
