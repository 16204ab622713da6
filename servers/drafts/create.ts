import { sql } from 'kysely';
import { json } from '../../src/core/database/json.ts';
import { transact } from '../../src/core/database/transaction.ts';
import { newId } from '../../src/lib/ids.ts';
import { today } from '../../src/lib/time/due.ts';
import type { DraftArguments, DraftOutput } from './contract/tools.ts';
import { startReview } from './review.ts';
import type { DraftCall } from './shared/server.ts';
import { addVersion, titled } from './versions.ts';

export function create(call: DraftCall, args: DraftArguments<'drafts.create'>): Promise<DraftOutput<'drafts.create'>> {
  const { caller, key, now } = call;
  const { workspace } = caller;
  const { kind, title, evidence } = args;
  const markdown = titled(title, args.markdown);
  return transact(call.db, async (trx) => {
    // A workspace's drafts are numbered one at a time.
    await sql`select pg_advisory_xact_lock(hashtext(${`drafts:${workspace}`}))`.execute(trx);
    const earlier = await trx.selectFrom('drafts').select('number').where('key', '=', key).executeTakeFirst();
    if (earlier) return { draft: earlier.number };
    const draft = await trx
      .insertInto('drafts')
      .values({
        workspace,
        number: sql`(select coalesce(max(number), 0) + 1 from drafts where workspace = ${workspace})`,
        key,
        // Random, so that two installations with one Yuque book never replace each other's documents.
        slug: `${kind}-${today(now, caller.zone)}-${newId().slice(-6)}`,
        kind,
        title: '',
        search: sql`''::tsvector`,
        author: caller.person,
        channel: args.shared ? caller.channel : null,
        status: 'draft',
        latest: 0,
        requiredSections: json(args.requiredSections),
        destination: json(args.destination),
        regenerate: json(args.regenerate),
        createdAt: now,
        updatedAt: now,
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    await addVersion(trx, call, draft, { title, markdown, evidence, cause: 'generated' }, null);
    await startReview(trx, call, draft);
    return { draft: draft.number };
  });
}
