import type { Db } from '../database/schema.ts';
import { PART_LENGTH, type PartsOwner, readParts, storeParts } from '../database/text-parts.ts';
import type { ToolResult } from '../types/tool.ts';
import { shorten } from '../wording/format.ts';

const KEPT_LENGTH = 50_000;

/** A write's result goes into the ledger and into its call's row, and is stored once for both. */
const stored = new WeakMap<ToolResult, ToolResult>();

/** What a row holds of a result: all of it, or the start of its text and where the whole is. */
export async function storeResult(owner: PartsOwner, result: ToolResult): Promise<ToolResult> {
  const known = stored.get(result);
  if (known) return known;
  const json = JSON.stringify(result);
  if (json.length <= PART_LENGTH) return result;
  const row = { outcome: result.outcome, output: null, text: startOf(result), parts: await storeParts(owner, json) };
  stored.set(result, row);
  return row;
}

/** The whole of a result that a row holds. */
export async function wholeResult(db: Db, row: ToolResult): Promise<ToolResult> {
  if (!row.parts) return row;
  const parts: string[] = [];
  for await (const part of readParts(db, row.parts)) parts.push(part);
  if (parts.length < row.parts.count) return row;
  const whole = JSON.parse(parts.join(''));
  stored.set(whole, row);
  return whole;
}

/** What a program that asked for a call is given. A long result is cut, since the task's attachments have all of it. */
export function outputOf(result: ToolResult): Record<string, unknown> {
  const output = result.output ?? { text: result.text };
  const isLong = result.text.length > PART_LENGTH || JSON.stringify(output).length > PART_LENGTH;
  return isLong ? { text: startOf(result), truncated: true } : output;
}

function startOf({ text, output }: ToolResult): string {
  const parts = [text.slice(0, KEPT_LENGTH + 1), output && JSON.stringify(output).slice(0, KEPT_LENGTH + 1)];
  // A copy, since a slice would keep the whole text in memory.
  return Buffer.from(shorten(parts.filter(Boolean).join('\n'), KEPT_LENGTH)).toString();
}
