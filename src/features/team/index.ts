import { defineFeature } from '../../index.ts';
import { approvalWorkflows, homeHook } from './approvals.ts';
import { gateWorkflow } from './gate.ts';
import { lockWorkflows } from './locks.ts';
import { wording } from './wording.ts';

/** What colleagues share: the list of approvals, locks, and questions from a pipeline. */
export const teamFeature = defineFeature({
  name: 'team',
  uses: ['todos', 'tools', 'runbooks'],
  wording,
  setUp: (services) => ({
    workflows: [...approvalWorkflows(services), ...lockWorkflows(services), gateWorkflow],
    hooks: [homeHook(services)],
    helpTopic: 'team',
    help: (language) => [services.words(language).team.help],
  }),
});
