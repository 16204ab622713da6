import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { messages } from '../../core/wording/index.ts';
import { experimentReport } from './report.ts';
import { reportRule } from './rule.ts';

export function experimentsFeature(parts: Pick<Parts, 'db' | 'chat' | 'config' | 'skills' | 'agents'>): Feature {
  return {
    workflows: [experimentReport(parts)],
    rules: [reportRule(parts.chat)],
    help: (language) => messages(language).experiments.help,
  };
}
