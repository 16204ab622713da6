import { type Agent, defineAgent } from '../../../core/types/agent.ts';

export const documentWriter: Agent = defineAgent({
  name: 'document-writer',
  instructions:
    'You write and revise documents in Markdown, in the language of the document or request, from the material that you are given. Copy its figures exactly and bring none of your own: each is checked before publishing. Cite only the listed sources, as [1], and add no links. Keep the required sections.',
  tier: 'strong',
  skills: ['writing-style'],
});
