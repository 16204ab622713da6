import { defineFeature, withDefaults } from '../../index.ts';
import { assistant, researcher, writer } from './agents.ts';
import { costWorkflow, spendingNote } from './cost.ts';
import { agentWorkflow } from './loop/index.ts';
import { interrupt, replyRule } from './replies.ts';
import { assistantRule } from './rule.ts';
import { skills } from './skills.ts';
import { wording } from './wording.ts';

export const assistantFeature = defineFeature({
  name: 'assistant',
  uses: ['todos', 'follow-ups'],
  wording,
  agents: [assistant, researcher, writer],
  setUp: (services) => ({
    workflows: [
      agentWorkflow(services.agents),
      interrupt,
      ...withDefaults({ significance: 'chore' }, [costWorkflow(services), skills(services.skills)]),
    ],
    earlyRules: [replyRule(services)],
    lateRules: [assistantRule(services.agents)],
    hooks: [spendingNote(services)],
    help(language) {
      const { help } = services.words(language).agents;
      return services.agents.available() ? [help.ask, help.cost] : [help.cost];
    },
  }),
});
