import { defineFeature, defineHook, defineWorkflow, lacksScope, withDefaults } from '../../index.ts';
import { type ReviewStates, reviewStates } from './change.ts';
import { editForm, editWorkflows } from './edit.ts';
import { publishHooks } from './hooks.ts';
import { DRAFT_PATH_TOOLS } from './path.ts';
import { recallDrafts } from './recall.ts';
import { regenerate } from './regenerate.ts';
import { revise } from './revise.ts';
import { draftsRule, overhearsDraftWords } from './rule.ts';
import { showWorkflows } from './show.ts';
import { draftTables } from './store/tables.ts';
import { weeklyReport } from './weekly/index.ts';
import { documentWriter } from './weekly/write.ts';
import { withdraw } from './withdraw.ts';
import { localized, messages, wording } from './wording.ts';

/** Vouching for a figure overrules the publish check. */
const needsPublishScope = defineHook({
  name: 'token-scope',
  tier: 'system',
  on: 'beforeTool',
  only: ['drafts.confirm'],
  when: (_event, { origin }) => lacksScope(origin?.scopes, 'publish'),
  run: (_event, { language }) => ({ refuse: messages(language).access.lacksScope('publish') }),
});

export const draftsFeature = defineFeature({
  name: 'drafts',
  uses: ['todos'],
  wording,
  agents: [documentWriter],
  recall: recallDrafts,
  tables: draftTables,
  setUp: (services) => ({
    workflows: withDefaults({ significance: 'chore' }, [
      weeklyReport(services),
      defineWorkflow<ReviewStates>({
        name: 'drafts.open',
        version: 1,
        title: localized((t) => t.drafts.title.open),
        risk: 'write',
        tools: ['drafts.review', ...DRAFT_PATH_TOOLS],
        start: 'openDraft',
        states: reviewStates(services),
      }),
      ...editWorkflows(services),
      revise(services),
      regenerate(services),
      withdraw(services),
      ...showWorkflows,
    ]),
    rules: [draftsRule(services.db)],
    overhears: overhearsDraftWords(services.db),
    forms: { 'drafts.edit': editForm },
    hooks: [...publishHooks(services.db, services.config), needsPublishScope],
    nouns: { draft: ['draft', '草稿'] },
    helpTopic: 'documents',
    help: (language) => services.words(language).drafts.help,
  }),
});
