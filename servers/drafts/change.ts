import { json } from '../../src/core/database/json.ts';
import type { Db } from '../../src/core/database/schema.ts';
import { fingerprint } from '../../src/lib/ids.ts';
import { titleOf } from '../../src/lib/markdown/text.ts';
import type { DraftVersion } from './contract/draft.ts';
import type { DraftsTable } from './contract/tables.ts';
import type { DraftArguments, Saved } from './contract/tools.ts';
import { merge } from './merge.ts';
import { type DraftCall, refuse, updateDraft, versionOf, withDraft } from './shared/server.ts';
import { addVersion, type Content, tidy, titled } from './versions.ts';

/** The next version, and the text that it was written over. */
type Proposal = Content & { base: DraftVersion };

export function edit(call: DraftCall, args: DraftArguments<'drafts.edit'>): Promise<Saved> {
  const markdown = tidy(args.markdown);
  return change(call, args.draft, async (trx, draft, current) => {
    const base = await versionOf(trx, draft, args.base);
    const cause = args.instruction === undefined ? 'edited' : 'model';
    // A later title is checked as the text's first line, so it must not outlast that line.
    const { title } = titleOf(markdown) === null ? await versionOf(trx, draft, 1) : current;
    return { ...current, base, title, markdown, cause };
  });
}

export function regenerate(call: DraftCall, args: DraftArguments<'drafts.regenerate'>): Promise<Saved> {
  const { title, evidence } = args;
  const markdown = titled(title, args.markdown);
  return change(call, args.draft, async (trx, draft, current) => {
    await updateDraft(trx, draft)
      .set({ requiredSections: json(args.requiredSections) })
      .execute();
    return { base: current, title, markdown, evidence, cause: 'regenerated' };
  });
}

export function rollBack(call: DraftCall, args: DraftArguments<'drafts.roll_back'>): Promise<Saved> {
  return change(call, args.draft, async (trx, draft, current) => ({
    ...(await versionOf(trx, draft, args.version)),
    base: current,
    cause: 'rolled_back',
  }));
}

export function resolve(call: DraftCall, args: DraftArguments<'drafts.resolve'>): Promise<Saved> {
  return change(call, args.draft, async (trx, draft, current) => {
    const lost = await trx
      .selectFrom('draftChanges')
      .select(['result', 'kept'])
      .where((where) => where.and({ id: args.conflict, workspace: draft.workspace, draft: draft.number }))
      .where('person', '=', call.caller.person)
      .executeTakeFirst();
    if (!lost?.kept) refuse('no_such_conflict');
    return { ...current, ...lost.kept, base: await versionOf(trx, draft, lost.result.version) };
  });
}

/** Commits the version, the call's key and its result together. */
function change(
  call: DraftCall,
  number: number,
  propose: (trx: Db, draft: DraftsTable, current: DraftVersion) => Promise<Proposal>,
): Promise<Saved> {
  const id = fingerprint(call.key);
  return withDraft(call, number, async (trx, draft) => {
    const earlier = await trx.selectFrom('draftChanges').select('result').where('id', '=', id).executeTakeFirst();
    if (earlier) return earlier.result;

    const current = await versionOf(trx, draft, draft.latest);
    const { base, ...content } = await propose(trx, draft, current);
    const merged = base.version === current.version ? null : merge(base.markdown, current.markdown, content.markdown);
    const markdown = tidy(merged?.text ?? content.markdown);
    const same = markdown === current.markdown && fingerprint(content.evidence) === fingerprint(current.evidence);
    const lost = merged?.clashes.length ? merged : null;
    const result: Saved = {
      version: same ? current.version : await addVersion(trx, call, draft, { ...content, markdown }, current.markdown),
      outcome: same ? 'unchanged' : merged ? 'merged' : 'saved',
      conflict: lost && { id, with: current.author, texts: lost.clashes },
    };
    const kept = lost && { markdown: lost.otherwise, cause: content.cause };
    const row = { id, workspace: draft.workspace, draft: number, person: call.caller.person, createdAt: call.now };
    await trx
      .insertInto('draftChanges')
      .values({ ...row, result: json(result), kept: json(kept) })
      .execute();
    return result;
  });
}
