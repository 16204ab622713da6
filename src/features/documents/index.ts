import { defineFeature } from '../../index.ts';
import { codeAnalyst, experimentReviewer, prdWriter, researchWriter } from './agents.ts';
import { codeChangeSummary } from './changes/index.ts';
import { SOURCES_FORM, sourcesForm } from './form.ts';
import { experimentReview } from './review/index.ts';
import { documentsRule } from './rule.ts';
import { wording } from './wording.ts';
import { writtenDocument } from './written.ts';

export const documentsFeature = defineFeature({
  name: 'documents',
  uses: ['drafts', 'experiments'],
  wording,
  agents: [experimentReviewer, codeAnalyst, researchWriter, prdWriter],
  setUp: (services) => ({
    workflows: [
      experimentReview(services),
      codeChangeSummary(services),
      writtenDocument(services, { kind: 'research-report', agent: researchWriter, needsSources: true }),
      writtenDocument(services, { kind: 'prd', agent: prdWriter, needsSources: false }),
    ],
    rules: [documentsRule(services.db)],
    forms: { [SOURCES_FORM]: sourcesForm },
    helpTopic: 'documents',
    help(language) {
      const { help, helpWithModel } = services.words(language).documents;
      return services.agents.available() ? [...help, helpWithModel] : help;
    },
  }),
});
