import { setTimeout as sleep } from 'node:timers/promises';
import { giveWayIfSlow } from '../../lib/async/give-way.ts';
import { messageOf } from '../../lib/errors.ts';
import { OutcomeUnknown, ToolError } from '../errors.ts';
import { AWAITING_SLACK } from '../types/delivery.ts';
import type { Caller, ToolArguments, ToolResult } from '../types/tool.ts';
import type { CallOptions } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';
import { NotSent } from './mcp/failures.ts';
import type { Tool } from './mcp/tool.ts';
import type { CallScope, CallWatch } from './scope.ts';
import { hasCode, judgeCommand, storedFailure } from './tool-failure.ts';

const REPEAT_DELAYS_MS = [100, 1000];

/** A call that has passed validation and its hooks. */
export interface PreparedCall {
  tool: Tool;
  key: string;
  args: ToolArguments;
  options: CallOptions;
  watch: CallWatch | undefined;
}

/** Sends a call, and again if it is repeatable and got no answer. */
export async function send(
  scope: CallScope,
  { tool, args, options, watch }: PreparedCall,
  write?: Pick<Caller, 'idempotencyKey' | 'approvedBy'>,
): Promise<ToolResult> {
  // Errand's own writes are brief; letting one finish keeps the ledger certain.
  const channel = {
    signal: tool.internal ? undefined : scope.signal,
    onProgress: watch?.onProgress,
    elicit: watch?.elicit,
    beforeSend: write && (async () => scope.ledger?.confirmHold()),
  };
  if (!tool.internal) scope.ledger?.markReadOutside();
  const judge = (error: unknown): ToolResult =>
    judgeCommand(error, tool.name, options.allowExitCodes ?? [], messages(scope.hookContext.language).tools);
  let unanswered: OutcomeUnknown | undefined;
  for (let tries = 0; ; tries++) {
    const began = performance.now();
    const record = (
      status: 'done' | 'failed' | 'unknown',
      detail: { cause?: string; [more: string]: unknown },
    ): void => {
      const ms = performance.now() - began;
      scope.trace({ kind: 'tool', name: tool.name, outcome: status, ms, detail: { args, ...detail } });
      watch?.update({ status, ms: Math.round(ms), cause: detail.cause ?? null });
    };
    try {
      watch?.update({ status: 'running' });
      const sending = tool.send(args, { ...scope.caller, ...write }, channel).catch(judge);
      const result = await (tool.internal ? sending : (scope.ledger?.waitFor(sending) ?? sending));
      await giveWayIfSlow(began);
      // A write's result is in the ledger.
      record('done', write ? { effect: write.idempotencyKey } : { result: result.output ?? result.text });
      await giveWayIfSlow(began);
      return result;
    } catch (error) {
      // The call is still under way, and is made again when Slack has answered.
      if (hasCode(error, AWAITING_SLACK)) throw error;
      record(error instanceof OutcomeUnknown ? 'unknown' : 'failed', { cause: messageOf(error) });
      if (error instanceof NotSent && unanswered) throw unanswered;
      if (error instanceof ToolError && !(error instanceof NotSent)) {
        watch?.update({ result: storedFailure(error, null) });
        // A refusal says nothing of the try before it, except from a server that knows that try by its key.
        if (unanswered && write && !tool.internal)
          throw new ToolError(error.message, { ...error, mayHaveChanged: true });
      }
      const delay = REPEAT_DELAYS_MS[tries];
      if (!(error instanceof OutcomeUnknown) || !tool.repeatable || delay === undefined) throw error;
      unanswered = error;
      await sleep(delay, undefined, { signal: scope.signal });
    }
  }
}
