import type { AgentRuntime, Part, StepContext } from '../../index.ts';
import { type Agent, defineAgent } from '../../index.ts';

const MAX_MATERIAL = 16_000;
const FIGURE = /\d+(?:[.,]\d+)*(?:e[-+]?\d+)?%?/gi;
const LIST_NUMBER = /^\s*\d{1,2}[.)、]\s/gm;

/** The model's reading of the report. Null without a model, and when it brings a figure that the report does not have. */
export async function explain(agents: AgentRuntime, task: StepContext, parts: Part[]): Promise<string | null> {
  const report = parts.map(textOf).join('\n').slice(0, MAX_MATERIAL);
  const prompt = `Explain this report in ${task.language === 'zh' ? 'Chinese' : 'English'}.`;
  const prose = await agents.ask(task, experimentAnalyst.name, { prompt, material: { report } });
  const known = new Set(report.match(FIGURE));
  const invented =
    prose
      ?.replace(LIST_NUMBER, '')
      .match(FIGURE)
      ?.filter((figure) => !known.has(figure)) ?? [];
  if (invented.length === 0) return prose;
  task.log.warn(
    { figures: invented.slice(0, 5) },
    'the explanation was left out, for figures that the report does not have',
  );
  return null;
}

function textOf(part: Part): string {
  if (part.kind === 'table') return part.rows.map((row) => row.join(' | ')).join('\n');
  return 'text' in part ? part.text : '';
}

export const experimentAnalyst: Agent = defineAgent({
  name: 'experiment-analyst',
  instructions: [
    'You explain a report on machine-learning runs to the person who trained them.',
    'Code has already worked out every figure and finding, and they see those beside your answer.',
    'In at most five sentences, say what matters most and what probably caused it. Mark a guess as a guess.',
    'Write no figure unless you copy it from the report digit for digit: with any other, your answer is thrown away.',
  ].join(' '),
  tier: 'cheap',
  skills: ['experiment-report'],
  tools: ['experiments.*'],
  readOnly: true,
});
