import { hideSecrets } from '../../../lib/text/secrets.ts';
import type { Db } from '../../database/schema.ts';
import { Refusal } from '../../errors.ts';
import { defuse, FENCE_RULE } from '../../guardrails/fence.ts';
import type { StepContext } from '../../types/workflow.ts';
import { messages } from '../../wording/index.ts';
import { type Entry, fitSection, prepared, type Section } from './section.ts';
import { threadHistory } from './thread-history.ts';
import { estimateTokens, shareOut } from './tokens.ts';

export type ContextTask = Pick<StepContext, 'id' | 'person' | 'origin' | 'inChannel' | 'chat'>;

/** A feature's part of an agent's context. */
export interface Recall extends Pick<Section, 'heading' | 'weight'> {
  /** The most wanted first. Where a channel reads the answer, nothing private. */
  find(db: Db, task: ContextTask, request: string): Promise<Entry[]>;
}

/** A tool's result, an upload or an earlier step's output. */
export interface Material {
  /** What the model names in order to read the rest. */
  id: string;
  title: string;
  text: string;
  /** False for the requester's own data, such as their own lists. It is fenced either way. */
  outside?: boolean;
  /** Left out when a channel will read the answer. */
  private?: boolean;
}

export interface ContextInput {
  task: ContextTask;
  request: string;
  /** Where the task stands, in Errand's own words: the plan, and the step at hand. */
  state?: string;
  /** Oldest first. */
  material?: Material[];
  /** In tokens. */
  budget: number;
}

export interface Context {
  text: string;
  tokens: number;
  /** Someone other than the requester may have chosen some of its words. Call `task.markReadOutside()`. */
  outside: boolean;
}

/** The memories, each under its own heading, and then the request, which is never cut. */
export async function buildContext(db: Db, recalls: Recall[], input: ContextInput): Promise<Context> {
  const { task, budget } = input;
  const request = `## Request\n${defuse(hideSecrets(input.request))}`;
  const fixed = estimateTokens(request) + estimateTokens(FENCE_RULE) + 1;
  if (fixed > budget) throw new Refusal(messages(task.person.language).agents.requestTooLong(fixed, budget));

  const sections = (await gather(db, recalls, input)).map(prepared);
  const shares = shareOut(budget - fixed, sections);
  const fitted = sections.map((section, index) => fitSection(section, shares[index] ?? 0));
  const memories = fitted.flatMap(({ text }) => text || []);
  const rule = memories.some((text) => text.includes('<untrusted')) ? [FENCE_RULE] : [];
  const text = [...rule, ...memories, request].join('\n\n');
  return { text, tokens: estimateTokens(text), outside: fitted.some(({ outside }) => outside) };
}

async function gather(
  db: Db,
  recalls: Recall[],
  { task, request, state, material = [] }: ContextInput,
): Promise<Section[]> {
  const [history, ...recalled] = await Promise.all([
    threadHistory(db, task),
    ...recalls.map(async ({ find, ...section }) => ({ ...section, entries: await find(db, task, request) })),
  ]);
  const working = material
    .filter((item) => !(item.private && task.inChannel))
    .map(({ id, title, text, outside = true }) => ({ text, labels: { id, title }, outside }));
  return [
    ...recalled,
    { heading: 'Thread history', weight: 4, entries: history, reversed: true },
    { heading: 'Working material', weight: 8, entries: working.reverse(), reversed: true },
    { heading: 'Task state', weight: 8, entries: state ? [{ text: state }] : [] },
  ];
}
