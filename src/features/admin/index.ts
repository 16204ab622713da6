import { rightsHooks } from '../../core/access/hooks.ts';
import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { messages } from '../../core/wording/index.ts';
import { auditWorkflow } from './audit.ts';
import { freezeWorkflow, unfreezeWorkflow } from './freeze.ts';
import { freezeHook } from './freeze-hook.ts';
import { offerNeedsRole, spendingNote } from './hooks.ts';
import { takeover } from './takeover.ts';

/** The hook `role` keeps every workflow named `admin.…` for admins. */
export function adminFeature(parts: Pick<Parts, 'db' | 'clock' | 'config' | 'access'>): Feature {
  const { db, config } = parts;
  return {
    workflows: [auditWorkflow(db), freezeWorkflow(db), unfreezeWorkflow(db), takeover(parts)],
    hooks: [...rightsHooks(config), freezeHook(db), spendingNote(parts), offerNeedsRole(parts)],
    help: (language) => [messages(language).access.help],
  };
}
