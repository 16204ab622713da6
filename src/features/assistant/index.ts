import { defineFeature, mayRun, maySetUp, needsModel, withDefaults } from '../../index.ts';
import { assistant, researcher, writer } from './agents.ts';
import { AGENT_WORKFLOW } from './assignment.ts';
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
    helpTopic: 'account',
    help(language, person) {
      if (services.agents.available()) return [services.words(language).agents.help.cost];
      return maySetUp(person)
        ? [`• ${needsModel({ language, person }, services.words(language).agents.help.noModel)}`]
        : [];
    },
    helpExamples: (language, person) =>
      services.agents.available() && mayRun(person, { name: AGENT_WORKFLOW })
        ? [services.words(language).agents.help.ask]
        : [],
  }),
});
