import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { messages } from '../../core/wording/index.ts';
import { prdWriter } from './agents/prd-writer.ts';
import { researchWriter } from './agents/research-writer.ts';
import { codeChangeSummary } from './changes/index.ts';
import { SOURCES_FORM, sourcesForm } from './form.ts';
import { experimentReview } from './review/index.ts';
import { documentsRule } from './rule.ts';
import { writtenDocument } from './written.ts';

export function documentsFeature(parts: Pick<Parts, 'db' | 'config' | 'skills' | 'agents'>): Feature {
  return {
    workflows: [
      experimentReview(parts),
      codeChangeSummary(parts),
      writtenDocument(parts, { kind: 'research-report', agent: researchWriter, needsSources: true }),
      writtenDocument(parts, { kind: 'prd', agent: prdWriter, needsSources: false }),
    ],
    rules: [documentsRule(parts.db)],
    forms: { [SOURCES_FORM]: sourcesForm },
    help: (language) => messages(language).documents.help,
  };
}
