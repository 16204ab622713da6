import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { type ReviewStates, reviewStates } from './change.ts';
import { editForm, editWorkflows } from './edit.ts';
import { publishHooks } from './hooks.ts';
import { DRAFT_PATH_TOOLS } from './path.ts';
import { regenerate } from './regenerate.ts';
import { revise } from './revise.ts';
import { draftsRule } from './rule.ts';
import { showWorkflows } from './show.ts';
import { weeklyReport } from './weekly/index.ts';
import { withdraw } from './withdraw.ts';

export function draftsFeature(parts: Pick<Parts, 'db' | 'config' | 'skills' | 'agents' | 'workflows'>): Feature {
  const open = defineWorkflow<ReviewStates>({
    name: 'drafts.open',
    version: 1,
    title: worded((t) => t.drafts.title.open),
    risk: 'write',
    tools: ['drafts.review', ...DRAFT_PATH_TOOLS],
    start: 'openDraft',
    states: reviewStates(parts),
  });
  return {
    workflows: [
      weeklyReport(parts),
      open,
      ...editWorkflows(parts),
      revise(parts),
      regenerate(parts),
      withdraw(parts),
      ...showWorkflows,
    ],
    rules: [draftsRule(parts.db)],
    forms: { 'drafts.edit': editForm },
    hooks: publishHooks(parts.db, parts.config),
    help: (language) => messages(language).drafts.help,
  };
}
