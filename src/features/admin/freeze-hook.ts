import type { Db } from '../../core/database/schema.ts';
import { defineHook, type Hook } from '../../core/types/hook.ts';
import { messages } from '../../core/wording/index.ts';
import { findFreeze } from './freeze-store.ts';

/** These change only Errand's own rows. */
const BOOKKEEPING = ['experiments.upload'];

/** It comes after the approval, which therefore still holds at Retry. Every replica reads the same row. */
export function freezeHook(db: Db): Hook {
  return defineHook({
    name: 'freeze',
    tier: 'system',
    on: 'beforeWrite',
    when: ({ tool, risk, internal }) => !internal && risk !== 'read' && !BOOKKEEPING.includes(tool),
    async run({ tool }, { person, language }) {
      const freeze = await findFreeze(db, person.workspace);
      return freeze && { hold: messages(language).access.freeze.stopped(tool, `<@${freeze.person}>`, freeze.reason) };
    },
  });
}
