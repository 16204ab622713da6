import { type Draft, livePublications } from '../../../servers/drafts/contract/draft.ts';
import type { Button, Part, View } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import { pagesOf } from './store/pieces.ts';
import { messages } from './wording.ts';

/** Starts `drafts.ACTION`, and leaves the preview as it is: only its own task redraws it. */
export function draftButton(label: string, action: string, input: { draft: number } & Record<string, unknown>): Button {
  return { label, action: { kind: 'run', name: `drafts.${action}`, input, apart: true } };
}

export function draftButtons(draft: Draft, language: Language): Part[] {
  const { button: t } = messages(language).drafts;
  const { version, markdown } = draft.shown;
  const own = { draft: draft.number };
  const pages = pagesOf(markdown);
  const edit = pages.map(
    (_pieces, page): Button => ({
      label: page === 0 ? messages(language).button.edit : t.editPage(page + 1, pages.length),
      action: { kind: 'form', name: 'drafts.edit', input: { ...own, page }, apart: true },
    }),
  );
  const regenerate = draft.regenerate ? [draftButton(t.regenerate, 'regenerate', own)] : [];
  const versions = [
    draftButton(t.diff, 'diff', { ...own, to: version }),
    draftButton(t.rollBack, 'rollback', { ...own, version: version - 1 }),
    draftButton(t.versions, 'versions', own),
  ];
  const exports = (['md', 'docx', 'pdf'] as const).map((format) =>
    draftButton(t[format], 'export', { ...own, format }),
  );
  const withdraw = livePublications(draft).length > 0 ? [draftButton(t.withdraw, 'withdraw', own)] : [];
  return [
    { kind: 'buttons', buttons: [...edit, ...regenerate, ...(version > 1 ? versions : [])] },
    { kind: 'buttons', buttons: [...exports, ...withdraw] },
  ];
}

/** Whether the view is a draft's preview. */
export function showsDraft({ parts }: View): boolean {
  const editsDraft = ({ action }: Button): boolean => action.kind === 'form' && action.name === 'drafts.edit';
  return parts.some((part) => part.kind === 'buttons' && part.buttons.some(editsDraft));
}
