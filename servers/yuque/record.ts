import type { Caller } from '../../src/core/types/tool.ts';
import type { ServerNeeds } from '../common/built-server.ts';
import { approvedVersion } from '../drafts/contract/tables.ts';
import { markWithdrawn, publicationsAt } from '../drafts/shared/publication-ledger.ts';
import { type Outlet, publishOnce } from '../drafts/shared/publish-once.ts';
import { type DraftCall, draftCall, refuse, withDraft } from '../drafts/shared/server.ts';

const destination = { kind: 'yuque' } as const;

/** Keeps the record of what a call does to the document with this slug. */
export interface Recorder {
  publishing(slug: string, outlet: Pick<Outlet, 'isOut' | 'put'>): Promise<unknown>;
  withdrawn(slug: string): Promise<unknown>;
}

/** In the bot a document is a draft's, and its record is made in the call that writes it, so nothing can part them. */
export function recorderFor({ bot, clock }: ServerNeeds, caller: Caller | null): Recorder | null {
  if (!bot) return null;
  const call = draftCall({ ...bot, now: () => clock.now() }, caller);
  return {
    async publishing(slug, outlet) {
      const draft = await draftOf(call, slug);
      const version = (await approvedVersion(call.db, draft, call.caller.traceId)) ?? refuse('not_approved');
      return publishOnce(call, { draft, version, destination }, { ...outlet, reserve: () => slug });
    },
    withdrawn: async (slug) =>
      withDraft(call, await draftOf(call, slug), async (trx, draft) => {
        const out = (await publicationsAt(trx, draft, destination)).find(({ status }) => status === 'published');
        return out && markWithdrawn(trx, call, draft, out);
      }),
  };
}

async function draftOf({ db, caller: { workspace } }: DraftCall, slug: string): Promise<number> {
  const draft = await db
    .selectFrom('drafts')
    .select('number')
    .where((where) => where.and({ workspace, slug }))
    .executeTakeFirst();
  return draft?.number ?? refuse('no_such_draft');
}
