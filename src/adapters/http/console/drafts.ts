import { z } from 'zod';
import { MAX_DRAFT_LENGTH } from '../../../../servers/drafts/contract/draft.ts';
import type { DraftDetail, DraftPage, DraftRow } from '../../../console/contract.ts';
import type { Scope } from '../../../core/access/scope.ts';
import { storableText } from '../../../core/database/json.ts';
import type { Db } from '../../../core/database/schema.ts';
import type { Chat } from '../../../core/types/chat.ts';
import type { Identity } from '../../../core/types/request.ts';
import {
  browseDrafts,
  findDraft,
  type ListedDraft,
  publicationsOf,
  textOf,
  versionsOf,
} from '../../../features/drafts/store/browse.ts';
import { diffOf } from '../../../features/drafts/store/diff.ts';
import { checked, notFound } from './errors.ts';
import { type Wording, wordingFor } from './names.ts';

const PAGE_SIZE = 50;

const count = z.coerce.number().pipe(z.int32().min(0));
const listSchema = z.object({ q: z.string().max(200).default('').transform(storableText), offset: count.default(0) });

export async function listDrafts(db: Db, scope: Scope, query: unknown): Promise<DraftPage> {
  const { q, offset } = checked(listSchema, query);
  const drafts = await browseDrafts(db, scope, { search: q.trim(), offset, limit: PAGE_SIZE + 1 });
  const wording = await wordingFor(db, scope.workspace, drafts);
  return { drafts: drafts.slice(0, PAGE_SIZE).map((draft) => rowOf(draft, wording)), more: drafts.length > PAGE_SIZE };
}

export async function readDraft(
  db: Db,
  chat: Pick<Chat, 'isMember'>,
  who: Identity,
  draft: ListedDraft,
): Promise<Omit<DraftDetail, 'check'>> {
  const { workspace, person } = who;
  const key = { workspace, draft: draft.number };
  const [text, versions, publications] = await Promise.all([
    textOf(db, key, draft.latest),
    versionsOf(db, key),
    publicationsOf(db, key),
  ]);
  if (!text) throw notFound('version');
  const wording = await wordingFor(db, workspace, [draft, versions]);
  const { author, channel } = draft;
  return {
    ...rowOf(draft, wording),
    // An admin may read any draft, but edits only those that they could edit in Slack.
    editable: author === person || (channel !== null && (await chat.isMember(person, channel).catch(() => false))),
    markdown: text.markdown,
    maxLength: MAX_DRAFT_LENGTH,
    sources: text.evidence.sources,
    metrics: text.evidence.metrics,
    versions: versions.map((version) => ({
      ...version,
      author: wording.nameOf(version.author),
      createdAt: version.createdAt.toISOString(),
    })),
    publications: publications.map(({ destination, ...rest }) => ({ ...rest, place: destination.kind })),
  };
}

/** One version's text, and how it differs from another: by default, from the one before. */
export async function readVersion(db: Db, scope: Scope, params: { number: string; version: string }, query: unknown) {
  const key = { workspace: scope.workspace, draft: (await draftOf(db, scope, params.number)).number };
  const version = count.safeParse(params.version).data ?? 0;
  const { against = version - 1 } = checked(z.object({ against: count.optional() }), query);
  const text = await textOf(db, key, version);
  const before = against === 0 ? { markdown: '' } : await textOf(db, key, against);
  if (!text || !before) throw notFound('version');
  return { markdown: text.markdown, diff: await diffOf(before.markdown, text.markdown) };
}

export async function draftOf(db: Db, scope: Scope, param: string): Promise<ListedDraft> {
  const draft = await findDraft(db, scope, count.safeParse(param).data ?? 0);
  if (!draft) throw notFound('draft');
  return draft;
}

function rowOf({ channel: _channel, author, updatedAt, ...draft }: ListedDraft, { nameOf }: Wording): DraftRow {
  return { ...draft, author: nameOf(author), updatedAt: updatedAt.toISOString() };
}
