import { hideSecrets } from '../../lib/text/secrets.ts';
import { ToolError } from '../errors.ts';
import { COMMAND_FAILED, type ToolFailure, type ToolResult } from '../types/tool.ts';
import type { Messages } from '../wording/index.ts';

const TAIL_LENGTH = 1500;
const TAIL_LINES = 20;

/** The code of a call that got no answer, and that Errand may not send again by itself. */
export const NOT_REPEATED = 'not_repeated';

export function hasCode(error: unknown, ...codes: string[]): error is ToolError {
  return error instanceof ToolError && codes.includes(error.code ?? '');
}

/** A failed command's result, if its caller allows its exit code. Otherwise it throws, in the person's language. */
export function judgeCommand(error: unknown, tool: string, allowed: number[], t: Messages['tools']): ToolResult {
  if (!hasCode(error, COMMAND_FAILED)) throw error;
  const { output } = error;
  const { exitCode, signal, timeoutSeconds, stdout, stderr } = output ?? {};
  if (allowed.some((code) => code === exitCode)) return { outcome: 'done', output, text: '' };
  const how = timeoutSeconds
    ? t.command.timedOut(tool, Number(timeoutSeconds))
    : signal
      ? t.command.killed(tool, String(signal))
      : t.command.exited(tool, Number(exitCode));
  // Many test runners and compilers complain on stdout.
  throw new ToolError(`${how}\n${tailOf(stderr) || tailOf(stdout)}`.trimEnd(), error);
}

export function storedFailure({ message, code, output }: ToolError, retries: number | null): ToolFailure {
  return { outcome: 'failed', text: hideSecrets(message), code, output, retries };
}

/** What a step that runs again is given, in place of a second call. */
export function replayedFailure({ text, code, output }: Pick<ToolFailure, 'text' | 'code' | 'output'>): ToolError {
  return new ToolError(text, { code, output, safeToRepeat: false, mayHaveChanged: true });
}

/** Hidden before it is cut, since part of a secret would not be recognised. */
function tailOf(stream: unknown): string {
  const lines = hideSecrets(typeof stream === 'string' ? stream : '')
    .trim()
    .split('\n');
  return lines.slice(-TAIL_LINES).join('\n').slice(-TAIL_LENGTH).toWellFormed();
}
