import type { AgentRuntime, Part, StepContext } from '../../index.ts';
import { experimentAnalyst } from './agent.ts';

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
