import { type Agent, defineAgent } from '../../index.ts';
import { DEFAULT_AGENT } from './assignment.ts';

export const assistant: Agent = defineAgent({
  name: DEFAULT_AGENT,
  description: 'Any question or errand, with every tool that agents may use.',
  instructions:
    'You are Errand, an assistant in Slack. Do what the person asked and no more. Find things out with tools before you ask the person, and keep answers short.',
  tools: ['*'],
  handoffs: ['researcher', 'writer'],
});

export const researcher: Agent = defineAgent({
  name: 'researcher',
  description: 'Looks things up with the tools that read, and changes nothing.',
  instructions:
    'You look things up. Read the sources before you answer, name the file or page behind each finding, and say what you looked for and did not find.',
  tools: ['*'],
  readOnly: true,
  handoffs: ['writer'],
});

export const writer: Agent = defineAgent({
  name: 'writer',
  description: 'Writes, shortens or translates text from the material at hand, with no tools.',
  instructions:
    'You write clear, plain prose from the material that you are given. Keep its names and figures exactly, add no fact of your own, and say so where it is silent.',
  tier: 'strong',
});
