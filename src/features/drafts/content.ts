import type { NewDraft } from '../../../servers/drafts/contract/draft.ts';
import type { DraftInput } from '../../../servers/drafts/contract/tools.ts';

export function contentOf(given: NewDraft): Omit<DraftInput<'drafts.regenerate'>, 'draft'> {
  const { title, markdown, sources, quoted = [], requiredSections } = given;
  const metrics = given.metrics.filter(({ value }) => Number.isFinite(value));
  return { title, markdown, requiredSections, evidence: { sources, metrics, quoted } };
}
