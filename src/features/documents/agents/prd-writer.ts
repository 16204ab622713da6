import { type Agent, defineAgent } from '../../../core/types/agent.ts';

export const prdWriter: Agent = defineAgent({
  name: 'prd-writer',
  instructions: [
    'You write a product requirements document from a request and any numbered sources, which you cite as [1].',
    'Invent no users, research, dates or targets. What is not known goes among the open questions.',
    'Copy figures exactly and add no links: both are checked before publishing.',
  ].join(' '),
  tier: 'strong',
  skills: ['prd', 'writing-style'],
});
