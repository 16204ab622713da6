import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { randomId } from '../identity.ts';
import { SlackError } from '../slack-error.ts';
import { messageBlocks, views } from './block-schemas.ts';
import type { Block, Control, ViewContent } from './block-types.ts';
import { controlsOf, optionsOf } from './controls.ts';

const MAX_MARKDOWN_LENGTH = 12_000;
const MAX_TABLE_LENGTH = 10_000;
/** Undocumented: this is where people report that Slack refuses a message. */
const MAX_MESSAGE_LENGTH = 13_200;

/** Checks a message's blocks, and fills in the ids that the app left out, as Slack does. */
export function acceptBlocks(input: unknown): Block[] {
  const blocks = parse<Block[]>(messageBlocks, input, 'invalid_blocks', 'blocks');
  refuse('invalid_blocks', [...problemsAcrossBlocks(blocks), ...problemsOfMessage(blocks)]);
  if (lengthOf(blocks) > MAX_MESSAGE_LENGTH) throw new SlackError('msg_blocks_too_long');
  return blocks;
}

export function acceptView(input: unknown, type: ViewContent['type']): ViewContent {
  const view = parse<ViewContent>(views[type], input, 'invalid_arguments', 'view');
  refuse('invalid_arguments', problemsAcrossBlocks(view.blocks));
  return view;
}

function parse<Content extends Block[] | ViewContent>(
  schema: z.ZodType,
  input: unknown,
  code: string,
  root: string,
): Content {
  const result = schema.safeParse(input);
  const issues = result.error?.issues ?? [];
  refuse(
    code,
    issues.map((issue) => `${issue.message} [json-pointer:/${[root, ...issue.path].join('/')}]`),
  );
  const content = result.data as Content;
  for (const block of Array.isArray(content) ? content : content.blocks) {
    block.block_id ??= randomId('b');
    for (const control of controlsOf(block)) control.action_id ??= randomId('a');
  }
  return content;
}

function refuse(code: string, problems: string[]): void {
  if (problems.length === 0) return;
  throw new SlackError(
    code,
    problems.map((problem) => `[ERROR] ${problem}`),
  );
}

function problemsAcrossBlocks(blocks: Block[]): string[] {
  const problems = repeated(blocks.map((block) => block.block_id)).map((id) => `block_id "${id}" is used twice`);
  for (const controls of blocks.map(controlsOf)) {
    const actionIds = repeated(controls.map((control) => control.action_id));
    problems.push(...actionIds.map((id) => `action_id "${id}" is used twice in one block`));
    problems.push(...controls.flatMap(problemsOfOptions));
  }
  return problems;
}

function problemsOfOptions(control: Control): string[] {
  const options = optionsOf(control);
  const initial = control.initial_option ? [control.initial_option] : (control.initial_options ?? []);
  return initial
    .filter((chosen) => !options.some((option) => isDeepStrictEqual(option, chosen)))
    .map((chosen) => `the initial option "${chosen.value}" of "${control.action_id}" is not among its options`);
}

function problemsOfMessage(blocks: Block[]): string[] {
  const count = (type: Block['type']): number => blocks.filter((block) => block.type === type).length;
  const markdownLength = blocks.reduce((sum, block) => sum + (block.type === 'markdown' ? block.text.length : 0), 0);
  const problems: string[] = [];
  if (markdownLength > MAX_MARKDOWN_LENGTH) problems.push(`markdown blocks exceed ${MAX_MARKDOWN_LENGTH} characters`);
  if (count('table') > 1) problems.push('a message holds one table at most');
  if (lengthOf(blocks.filter((block) => block.type === 'table')) > MAX_TABLE_LENGTH) {
    problems.push(`a table exceeds ${MAX_TABLE_LENGTH} characters`);
  }
  if (count('plan') > 0 && count('task_card') > 0) problems.push('a plan cannot stand beside task cards');
  return problems;
}

function lengthOf(node: unknown): number {
  if (typeof node !== 'object' || node === null) return 0;
  return Object.entries(node).reduce(
    (sum, [key, value]) => sum + (key === 'text' && typeof value === 'string' ? value.length : lengthOf(value)),
    0,
  );
}

function repeated(ids: string[]): string[] {
  return ids.filter((id, index) => ids.indexOf(id) !== index);
}
