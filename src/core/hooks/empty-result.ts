import { defineHook, type Hook } from '../types/hook.ts';
import type { ToolResult } from '../types/tool.ts';
import { shorten } from '../wording/format.ts';
import { type Messages, messages } from '../wording/index.ts';

const BLANK_TEXT = /^\s*(?:(?:\[\s*\]|\{\s*\}|null)\s*)?$/;

type Output = Record<string, unknown>;

/** Notes a result that is empty or only a part, so that an answer built on it does not pass for a whole one. */
export const emptyResult: Hook = defineHook({
  name: 'empty-result',
  tier: 'business',
  on: 'afterTool',
  when: ({ internal, value }) => !internal && value.outcome === 'done',
  run({ tool, risk, value }, { language }) {
    const t = messages(language).tools.gaps;
    const output = value.output ?? {};
    const notes = [
      // Many writes have nothing to say.
      ...(risk === 'read' && isEmpty(value) ? [t.empty(tool)] : []),
      ...gapsIn(output, t).map((why) => t.incomplete(tool, why)),
    ];
    return notes.length > 0 ? { note: notes.join('\n') } : undefined;
  },
});

function isBlank(value: unknown): boolean {
  if (typeof value === 'string') return BLANK_TEXT.test(value);
  return typeof value === 'object' && value !== null ? Object.keys(value).length === 0 : !value;
}

function isEmpty({ output, text, media = [] }: ToolResult): boolean {
  if (media.length > 0) return false;
  if (!output || isBlank(output)) return isBlank(text);
  const values = Object.values(output);
  const lists = values.filter(Array.isArray);
  const bodies = [output.text, output.content, output.stdout, output.stderr].filter((body) => typeof body === 'string');
  if (bodies.length > 0) return [...bodies, ...lists].every(isBlank);
  // A lone 0 or false is an answer.
  return lists.length > 0 && values.every(isBlank);
}

function gapsIn(output: Output, t: Messages['tools']['gaps']): string[] {
  const { page, pages, truncated, skippedCount, warning } = output;
  return [
    typeof page === 'number' && typeof pages === 'number' && page < pages && t.pages(pages),
    Boolean(output.nextPage || output.nextCursor || output.hasMore === true) && t.more,
    truncated === true && t.truncated,
    typeof skippedCount === 'number' && skippedCount > 0 && t.skipped(skippedCount),
    typeof warning === 'string' && shorten(warning, 200),
  ].filter((gap): gap is string => Boolean(gap));
}
