import type { Feature } from '../../core/features/feature.ts';
import { messages } from '../../core/wording/index.ts';
import { feedbackHooks, feedbackWorkflow } from './feedback.ts';
import { consoleLink, type LinkParts } from './link.ts';

export function consoleFeature(parts: LinkParts): Feature {
  return {
    workflows: [consoleLink(parts), feedbackWorkflow(parts.db)],
    hooks: feedbackHooks,
    help: (language) => [messages(language).console.help],
  };
}
