import { z } from 'zod';
import { ToolRefusal } from '../../src/lib/errors.ts';
import type { ArgumentConfig, CommandConfig } from './contract/settings.ts';

const PLACEHOLDER = /\{([\w-]+)\}/g;
/** Besides "-", some programs take "+" for an option and "@" for a file of options. */
const OPTION = /^\s*[-+@]/;

export function inputSchemaOf(command: CommandConfig): z.ZodObject {
  const fields = Object.entries(command.arguments).map(([name, argument]): [string, z.ZodType] => {
    const schema = schemaOf(argument);
    return [name, (argument.optional || argument.flag ? schema.optional() : schema).describe(argument.description)];
  });
  return z.strictObject(Object.fromEntries(fields));
}

function schemaOf({ type, choices, pattern }: ArgumentConfig): z.ZodType {
  if (type === 'boolean') return z.boolean();
  if (type !== 'string') return type === 'integer' ? z.int() : z.number();
  if (choices) return z.enum(choices);
  const text = z.string().min(1).max(4000);
  return pattern ? text.regex(new RegExp(`^(?:${pattern})$`)) : text;
}

/** Each configured word stays one word. One whose argument was not given is left out. */
export function commandLine(command: CommandConfig, args: Record<string, unknown>): string[] {
  const declared = new Map(Object.entries(command.arguments));
  const given = new Map(Object.entries(args));
  return command.run.flatMap((template) => {
    let complete = true;
    const word = template.replace(PLACEHOLDER, (placeholder, name: string, at: number) => {
      const argument = declared.get(name);
      if (!argument) return placeholder;
      const value = given.get(name);
      if (value === undefined || value === false) complete = false;
      const text = argument.flag ?? String(value);
      if (text.includes('\0')) throw new ToolRefusal('bad_argument', `"${name}" must not hold a NUL character.`);
      // A flag or a choice was written by whoever wrote the config, and may be an option.
      if (at === 0 && !argument.flag && !argument.choices && OPTION.test(text)) {
        throw new ToolRefusal('bad_argument', `"${name}" must not start with -, + or @: it could pass for an option.`);
      }
      return text;
    });
    return complete ? [word] : [];
  });
}
