import type { Agent } from '../../../core/types/agent.ts';
import { codeAnalyst } from '../../documents/agents/code-analyst.ts';
import { documentWriter } from '../../documents/agents/document-writer.ts';
import { experimentReviewer } from '../../documents/agents/experiment-reviewer.ts';
import { prdWriter } from '../../documents/agents/prd-writer.ts';
import { researchWriter } from '../../documents/agents/research-writer.ts';
import { experimentAnalyst } from '../../experiments/agent.ts';
import { assistant } from './assistant.ts';
import { researcher } from './researcher.ts';
import { writer } from './writer.ts';

export const builtInAgents: Agent[] = [
  assistant,
  researcher,
  writer,
  documentWriter,
  experimentAnalyst,
  experimentReviewer,
  codeAnalyst,
  researchWriter,
  prdWriter,
];
