import { FinalError, OutcomeUnknown, Refusal, ToolError } from '../../index.ts';

/** The result, or why there is none: a source that cannot be read is said in the draft, and is not fatal. */
export async function attempt<Value>(read: () => Promise<Value>): Promise<{ value: Value } | { cause: string }> {
  try {
    return { value: await read() };
  } catch (error) {
    if (![ToolError, OutcomeUnknown, Refusal, FinalError].some((kind) => error instanceof kind)) throw error;
    return { cause: (error as Error).message };
  }
}
