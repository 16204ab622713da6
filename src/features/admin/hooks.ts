import { AGENT_WORKFLOW } from '../../core/agents/plan.ts';
import { overBudget } from '../../core/models/budget.ts';
import { limitsOn } from '../../core/models/spending.ts';
import type { Parts } from '../../core/services.ts';
import { defineHook, type Hook } from '../../core/types/hook.ts';
import { SlackBusy } from '../../core/types/slack-busy.ts';
import { messages } from '../../core/wording/index.ts';

/** A report or a draft goes on without the model's prose, and would not otherwise say why. */
export function spendingNote({ db, clock, config }: Pick<Parts, 'db' | 'clock' | 'config'>): Hook {
  return defineHook({
    name: 'spending',
    tier: 'business',
    on: 'beforeAgent',
    when: ({ workflow }, { person }) =>
      workflow !== AGENT_WORKFLOW && limitsOn(person.id, config().access.spending).length > 0,
    async run(_event, { person, language }) {
      const note = await overBudget(db, config().access.spending, { person, language, now: clock.now() });
      return note ? { note } : undefined;
    },
  });
}

/** The offer would be dropped unseen, and its sender told that it was made. */
export function offerNeedsRole({ access }: Pick<Parts, 'access'>): Hook {
  return defineHook({
    name: 'offer-needs-role',
    tier: 'business',
    on: 'beforeTask',
    only: ['todo.offer'],
    async run({ value }, { person, language }) {
      const { to } = value as { to: string };
      // While Slack has yet to say who they are, the task waits. A user group in doubt is no reason to refuse.
      const role = await access.roleOf({ workspace: person.workspace, person: to }).catch((error: unknown) => {
        if (error instanceof SlackBusy) throw error;
        return undefined;
      });
      return role === null ? { refuse: messages(language).problem.unreachable(`<@${to}>`) } : undefined;
    },
  });
}
