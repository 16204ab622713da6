import type { Start, Thing } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import { messages } from './wording.ts';

interface Shown {
  draft: number;
  version: number;
  title?: string;
}

export function draftId(draft: number): string {
  return `draft:${draft}`;
}

export function draftName({ draft, version, title }: Shown, language: Language): string {
  return [messages(language).drafts.named(draft, version), ...(title ? [title] : [])].join(': ');
}

/** "Undo" reverses what was done last: the publication, or else the change that made this version. */
export function aboutDraft(shown: Shown, language: Language, state: 'saved' | 'published' = 'saved'): Thing {
  const { draft, version } = shown;
  const start = (action: string, input = {}): Start => ({
    workflow: `drafts.${action}`,
    input: { draft, ...input },
    audience: 'origin',
  });
  const rollBack = version > 1 ? start('rollback', { version: version - 1 }) : undefined;
  const withdraw = state === 'published' ? start('withdraw') : undefined;
  return {
    kind: 'draft',
    id: draftId(draft),
    name: draftName(shown, language),
    verbs: { undo: withdraw ?? rollBack, revert: rollBack, withdraw, publish: start('open') },
  };
}
