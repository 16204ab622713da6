import { storableText } from '../../src/core/database/json.ts';
import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import type { TodoArguments, TodoChange } from './contract/tools.ts';
import type { Draft } from './draft.ts';
import { anchoredIn } from './move-list.ts';
import { refuse } from './refuse.ts';

export async function undo(draft: Draft, { change }: TodoArguments<'undo'>): Promise<TodoChange> {
  const { workspace, list, caller } = draft.access;
  const reversible = draft.db
    .selectFrom('todoChanges')
    .select(['id', 'reversal'])
    .where('workspace', '=', workspace)
    .where('list', '=', list)
    .where('reversal', 'is not', null)
    .where('undone', '=', false);
  const found = await (change === undefined
    ? reversible.where('person', '=', caller.person).orderBy('revision', 'desc').limit(1)
    : reversible.where('id', '=', storableText(change))
  ).executeTakeFirst();
  if (!found?.reversal) refuse('nothing_to_undo', 'There is nothing to undo.');

  await draft.loadNumbers(found.reversal.map(({ number }) => number));
  const restored = await mapGivingWay(found.reversal, ({ number, before, revision }) => {
    const todo = draft.get(number);
    if (todo?.revision !== revision) refuse('changed_since', `To-do #${number} has changed since, so that stays.`);
    // The old revision comes back with the snapshot, so that the change before this one can be undone next.
    return draft.put(draft.signed(before ? anchoredIn(before, draft.list.zone) : { ...todo, status: 'deleted' }));
  });
  draft.undoes = found.id;
  return draft.report(restored);
}
