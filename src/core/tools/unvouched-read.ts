import { OutcomeUnknown } from '../errors.ts';
import type { ToolResult } from '../types/tool.ts';
import { messages } from '../wording/index.ts';
import { NotSent } from './mcp/failures.ts';
import type { CallScope } from './scope.ts';
import type { PreparedCall } from './send.ts';
import { NOT_REPEATED, replayedFailure } from './tool-failure.ts';

/**
 * Makes a call that only its own server says is a read. It needs no approval, but like a write it is on record before
 * it is sent, and only a person's Retry sends it again.
 */
export async function readOnce(
  scope: CallScope,
  { tool, watch }: PreparedCall,
  make: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const t = messages(scope.hookContext.language).tools;
  const unanswered = (cause: string): Error =>
    replayedFailure({ text: `${t.notRepeated(tool.name)}\n${cause}`.trimEnd(), code: NOT_REPEATED, output: null });
  const earlier = await watch?.earlier();
  if (earlier?.result?.outcome === 'failed') throw replayedFailure(earlier.result);
  if (earlier?.result) return scope.ledger?.load(earlier.result) ?? earlier.result;
  if (earlier) throw unanswered(earlier.cause ?? '');

  const takeBack = await watch?.markSent();
  try {
    const result = await make();
    await watch?.commit();
    return result;
  } catch (error) {
    if (error instanceof NotSent) takeBack?.();
    throw error instanceof OutcomeUnknown ? unanswered(error.message) : error;
  }
}
