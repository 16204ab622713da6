import { isDeepStrictEqual } from 'node:util';
import { FinalError, type ToolResult } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import { placeholdersIn, valueAt } from '../../lib/text/placeholders.ts';
import { namesReadBy, type Runbook, type RunbookStep, resultNamed } from './definition.ts';
import type { RunValues } from './params.ts';
import { messages } from './wording.ts';

const MAX_RESULT_LENGTH = 4000;

/** What a later step, an undo or the closing words read of this step's result. Only that is kept with the run. */
export function keptOf(runbook: Runbook, { id }: RunbookStep, result: object): RunValues {
  const read = [
    ...runbook.steps.flatMap((step) => [...namesReadBy(step), ...placeholdersIn('undo' in step ? step.undo : null)]),
    ...placeholdersIn(runbook.done),
  ];
  const entries = [...new Set(read)].flatMap((name) => {
    const wanted = resultNamed(name);
    const value = wanted?.id === id ? valueAt(result, wanted.field) : undefined;
    // Almost every command ends its output with a line break.
    const plain = typeof value === 'string' ? value.trim() : value;
    return plain === undefined ? [] : [[name, JSON.stringify(plain).length > MAX_RESULT_LENGTH ? TOO_LONG : plain]];
  });
  return Object.fromEntries(entries);
}

/** Stands for a result that was not kept. */
const TOO_LONG = { tooLong: true };

/** A tool's own fields, with `text`, and as `json` whatever its output or text holds in JSON. */
export function resultFields({ output, text }: Pick<ToolResult, 'output' | 'text'>): object {
  const printed = typeof output?.stdout === 'string' ? output.stdout : text;
  return {
    text: printed,
    get json(): unknown {
      try {
        return JSON.parse(printed);
      } catch {
        return undefined;
      }
    },
    ...output,
  };
}

/** Reads parameters and results. With `required`, one that is not there fails the step, so that nothing runs on a blank. */
export function valueReader(values: RunValues, language: Language, required: boolean): (name: string) => unknown {
  const t = messages(language).runbooks;
  return (name) => {
    const value = values[name];
    if (isDeepStrictEqual(value, TOO_LONG)) throw new FinalError(t.resultTooLong(name, MAX_RESULT_LENGTH));
    if (required && (value === undefined || value === null)) throw new FinalError(t.noResult(name));
    return value;
  };
}
