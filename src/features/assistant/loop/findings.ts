import {
  type CallRecord,
  type Db,
  type Material,
  readAttachment,
  type StepContext,
  startWithin,
  type ToolFailure,
  type ToolResult,
  wholeResult,
} from '../../../index.ts';
import type { Conversation, Finding, Job } from './job.ts';

/** The most of one result that a model is shown at a time. */
const EXCERPT_TOKENS = 3000;

export function textOfResult({ outcome, output, text }: ToolResult | ToolFailure): string {
  if (outcome === 'assumed') return 'The call gave no answer. The person checked, and says that it happened.';
  if (outcome === 'skipped') return 'The call gave no answer, and the person chose to skip it. Do not make it again.';
  return [text, output && JSON.stringify(output)].filter(Boolean).join('\n') || '(The result is empty.)';
}

export function nextFindingId({ findings }: Job): string {
  return `r${findings.length + 1}`;
}

export function excerpt({ compactions = 0 }: Conversation, id: string, text: string, offset = 0): string {
  const shown = startWithin(text.slice(offset), EXCERPT_TOKENS >> compactions);
  const end = offset + shown.length;
  if (end >= text.length) return shown;
  return `${shown}\n[cut: ${text.length - end} more characters; read_result has them, at id ${id} and offset ${end}]`;
}

export async function resultsOf(
  db: Db,
  taskId: string,
  findings: Finding[],
): Promise<Map<string, CallRecord['result']>> {
  const ids = findings.flatMap((finding) => ('callId' in finding ? finding.callId : []));
  if (ids.length === 0) return new Map();
  const calls = db.selectFrom('toolCalls').select(['id', 'result']).where('taskId', '=', taskId).where('id', 'in', ids);
  return new Map((await calls.execute()).map(({ id, result }) => [id, result]));
}

export async function wholeText(db: Db, task: StepContext, finding: Finding): Promise<string> {
  if ('text' in finding) return finding.text;
  if ('file' in finding) {
    const content = await task.waitFor(readAttachment(task.chat, finding.file));
    return content.kind === 'text' ? content.text : 'It can no longer be read.';
  }
  const result = (await resultsOf(db, task.id, [finding])).get(finding.callId);
  return result ? textOfResult(result.outcome === 'failed' ? result : await wholeResult(db, result)) : '';
}

/** With their texts. Of a large result, the start. */
export async function materialOf(db: Db, taskId: string, findings: Finding[]): Promise<Material[]> {
  const results = await resultsOf(db, taskId, findings);
  return findings.map(({ id, title, outside, ...source }) => {
    const result = 'callId' in source ? results.get(source.callId) : null;
    return { id, title, outside, text: 'text' in source ? source.text : result ? textOfResult(result) : '' };
  });
}
