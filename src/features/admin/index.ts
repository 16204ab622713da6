import { defineFeature, defineHook, lacksScope, withDefaults } from '../../index.ts';
import { auditWorkflow } from './audit.ts';
import { freezeHook, freezeWorkflow, unfreezeWorkflow } from './freeze.ts';
import { takeover } from './takeover.ts';
import { messages, wording } from './wording.ts';

/** Each lets writes go ahead that a person has held back, or that were somebody else's. */
const needsApproveScope = defineHook({
  name: 'token-scope',
  tier: 'system',
  on: 'beforeTask',
  only: ['admin.unfreeze', 'admin.takeover'],
  when: (_event, { origin }) => lacksScope(origin?.scopes, 'approve'),
  run: (_event, { language }) => ({ refuse: messages(language).access.lacksScope('approve') }),
});

export const adminFeature = defineFeature({
  name: 'admin',
  uses: ['schedules'],
  wording,
  // What was frozen stays so.
  tables: { nobodys: ['freezes'] },
  setUp: ({ db, access, host, words }) => ({
    workflows: withDefaults({ access: 'admins' }, [
      auditWorkflow(db),
      freezeWorkflow(db),
      unfreezeWorkflow(db),
      takeover({ db, access }),
    ]),
    hooks: [freezeHook({ db, host }), needsApproveScope],
    helpTopic: 'admin',
    help: (language) => [words(language).access.help],
  }),
});
