import type { Clock } from '../../src/core/clock.ts';
import type { Db } from '../../src/core/database/schema.ts';
import type { Access } from './access.ts';
import { DEFAULT_DIGEST } from './digest.ts';
import { Draft } from './draft.ts';
import { moveList } from './move-list.ts';
import type { ReadList } from './read-lists.ts';
import { saveDraft } from './save-draft.ts';

/** Each round has a winner, so this many writers can meet on one list. */
const MAX_ROUNDS = 100;

/**
 * Runs one write: the change, its timers, its idempotency key and its result commit together or not at all. It takes no
 * lock. Each revision of a list can be written once, so a write that was overtaken fails whole, and starts again.
 */
export async function writeList<Result extends object>(
  { db, clock, readList }: { db: Db; clock: Clock; readList: ReadList },
  access: Access,
  tool: string,
  change: (draft: Draft) => Promise<Result> | Result,
): Promise<Result> {
  let { earlier, list } = await readList(access);
  for (let round = 1; !earlier; round++) {
    try {
      const draft = new Draft(db, access, list, clock.now());
      if (!access.shared) {
        draft.list.digest ??= DEFAULT_DIGEST;
        await moveList(draft, access.caller.zone);
      }
      const result = await change(draft);
      await saveDraft(draft, tool, result);
      return result;
    } catch (error) {
      // A refusal, too, stands only if the list did not change under it.
      const { revision } = list;
      ({ earlier, list } = await readList(access));
      if (!earlier && (list.revision === revision || round === MAX_ROUNDS)) throw error;
    }
  }
  return earlier as Result;
}
