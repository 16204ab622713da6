import { json, storableText } from '../../src/core/database/json.ts';
import type { Db } from '../../src/core/database/schema.ts';
import { searchVector } from '../../src/core/database/text-search.ts';
import { shorten } from '../../src/core/wording/format.ts';
import { titleOf } from '../../src/lib/markdown/text.ts';
import { type DraftVersion, MAX_DRAFT_LENGTH } from './contract/draft.ts';
import type { DraftsTable } from './contract/tables.ts';
import { countChanges } from './merge.ts';
import { type DraftCall, refuse, updateDraft } from './shared/server.ts';

const MAX_TITLE_LENGTH = 200;

export type Content = Omit<DraftVersion, 'version' | 'author'>;

/** Every stored text has this form, so that two are the same only if they read the same. */
export function tidy(markdown: string): string {
  if (markdown.length > MAX_DRAFT_LENGTH) refuse('draft_too_long');
  const text = storableText(markdown).replace(/\r\n?/g, '\n').trim();
  return text ? `${text}\n` : refuse('empty_draft');
}

export function titled(title: string, markdown: string): string {
  const text = tidy(markdown);
  return titleOf(text) === null ? tidy(`# ${title.replace(/\s+/g, ' ')}\n\n${text}`) : text;
}

/** Adds the next version. `before` is the text of the current one, if there is one. */
export async function addVersion(
  trx: Db,
  { caller, now }: DraftCall,
  draft: DraftsTable,
  content: Content,
  before: string | null,
): Promise<number> {
  const version = draft.latest + 1;
  const markdown = tidy(content.markdown);
  const title = shorten(titleOf(markdown) ?? content.title, MAX_TITLE_LENGTH);
  await trx
    .insertInto('draftVersions')
    .values({
      workspace: draft.workspace,
      draft: draft.number,
      version,
      title,
      markdown,
      author: caller.person,
      cause: content.cause,
      evidence: json(content.evidence),
      ...countChanges(before ?? markdown, markdown),
      createdAt: now,
    })
    .execute();
  await updateDraft(trx, draft)
    .set({ latest: version, title, search: searchVector(`${title}\n${markdown}`), status: 'draft', updatedAt: now })
    .execute();
  return version;
}
