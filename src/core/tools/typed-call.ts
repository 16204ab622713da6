import type { z } from 'zod';
import type { Language } from '../../lib/text/language.ts';
import { ToolError } from '../errors.ts';
import type { ToolArguments } from '../types/tool.ts';
import type { CallOptions, Reader } from '../types/workflow.ts';

/** A server's tools, by name. */
type Contract = Record<string, { input: z.ZodType; output: z.ZodType }>;

export type TypedCall<Tools extends Contract> = <Name extends keyof Tools & string>(
  reader: Reader,
  name: Name,
  args: z.input<Tools[Name]['input']>,
  options?: CallOptions,
) => Promise<z.output<Tools[Name]['output']>>;

interface Server {
  /** What goes before a name of the contract, such as `git.`. */
  prefix: string;
  /** The error to throw in place of one of the server's own, such as a `Refusal` in the person's language. */
  explain?(error: ToolError, language: Language): Error | undefined;
}

/** Calls a server's tools with the types of its contract. */
export function typedCall<Tools extends Contract>({ prefix, explain }: Server): TypedCall<Tools> {
  return async (reader, name, args, options) => {
    try {
      const { output } = await reader.call(prefix + name, args as ToolArguments, options);
      return output as never;
    } catch (error) {
      throw (error instanceof ToolError && explain?.(error, reader.language)) || error;
    }
  };
}
