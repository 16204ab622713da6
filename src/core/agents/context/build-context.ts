import { hideSecrets } from '../../../lib/text/secrets.ts';
import type { Db } from '../../database/schema.ts';
import { Refusal } from '../../errors.ts';
import { defuse, FENCE_RULE } from '../../guardrails/fence.ts';
import type { ToolHost } from '../../tools/host.ts';
import type { Origin, Upload } from '../../types/request.ts';
import { messages } from '../../wording/index.ts';
import { type ContextTask, readConversation } from './conversation.ts';
import { type Entry, fitSection, prepared, type Section } from './section.ts';
import { estimateTokens, shareOut } from './tokens.ts';

export type { ContextTask };

export interface ContextSources {
  db: Db;
  host: Pick<ToolHost, 'known'>;
  recalls: Recall[];
}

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
  /** Where the request was made, if it has since been moved to the DM. That thread is read in place of the task's. */
  from?: Origin;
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
  /** The files of earlier messages, newest first, for `readAttachment`. Those of the request itself are not among them. */
  files: Upload[];
}

/** The memories, each under its own heading, and then the request, which is never cut. */
export async function buildContext({ db, host, recalls }: ContextSources, input: ContextInput): Promise<Context> {
  const { task, budget } = input;
  const [conversation, ...recalled] = await Promise.all([
    readConversation(db, host, input),
    ...recalls.map(async ({ find, ...section }) => ({ ...section, entries: await find(db, task, input.request) })),
  ]);
  const request = `## Request\n${defuse(hideSecrets(conversation.request))}`;
  const fixed = estimateTokens(request) + estimateTokens(FENCE_RULE) + 1;
  if (fixed > budget) throw new Refusal(messages(task.person.language).agents.requestTooLong(fixed, budget));

  const sections = [...recalled, ...conversation.sections, ...workSections(input)].map(prepared);
  const shares = shareOut(budget - fixed, sections);
  const fitted = sections.map((section, index) => fitSection(section, shares[index] ?? 0));
  const memories = fitted.flatMap(({ text }) => text || []);
  const rule = memories.some((text) => text.includes('<untrusted')) ? [FENCE_RULE] : [];
  const text = [...rule, ...memories, request].join('\n\n');
  const outside = fitted.some((section) => section.outside);
  return { text, tokens: estimateTokens(text), outside, files: conversation.files };
}

function workSections({ task, state, material = [] }: ContextInput): Section[] {
  const working = material
    .filter((item) => !(item.private && task.inChannel))
    .map(({ id, title, text, outside = true }) => ({ text, labels: { id, title }, outside }));
  return [
    { heading: 'Working material', weight: 8, entries: working.reverse(), reversed: true },
    { heading: 'Task state', weight: 8, entries: state ? [{ text: state }] : [] },
  ];
}
