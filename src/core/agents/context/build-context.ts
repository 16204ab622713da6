import { searchDrafts } from '../../../features/drafts/store/search.ts';
import { channelOf, factsOf } from '../../../features/memory/store.ts';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import type { Db } from '../../database/schema.ts';
import { Refusal } from '../../errors.ts';
import { defuse, FENCE_RULE } from '../../guardrails/fence.ts';
import type { StepContext } from '../../types/workflow.ts';
import { messages } from '../../wording/index.ts';
import { type Entry, fitSection, prepared, type Section } from './section.ts';
import { threadHistory } from './thread-history.ts';
import { estimateTokens, shareOut, startWithin } from './tokens.ts';

const MAX_FACTS_OF_A_KIND = 20;
const MAX_DRAFTS = 3;
const DRAFT_TOKENS = 1000;

export type ContextTask = Pick<StepContext, 'id' | 'person' | 'origin' | 'inChannel' | 'chat'>;

/** A tool's result, an upload or an earlier step's output. */
export interface Material {
  /** What the model names in order to read the rest. */
  id: string;
  title: string;
  text: string;
  /** False for the requester's own data, such as their to-dos. It is fenced either way. */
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

/** The five memories, each under its own heading, and then the request, which is never cut. */
export async function buildContext(db: Db, input: ContextInput): Promise<Context> {
  const { task, budget } = input;
  const request = `## Request\n${defuse(hideSecrets(input.request))}`;
  const fixed = estimateTokens(request) + estimateTokens(FENCE_RULE) + 1;
  if (fixed > budget) throw new Refusal(messages(task.person.language).memory.requestTooLong(fixed, budget));

  const sections = (await gather(db, input)).map(prepared);
  const shares = shareOut(budget - fixed, sections);
  const fitted = sections.map((section, index) => fitSection(section, shares[index] ?? 0));
  const memories = fitted.flatMap(({ text }) => text || []);
  const rule = memories.some((text) => text.includes('<untrusted')) ? [FENCE_RULE] : [];
  const text = [...rule, ...memories, request].join('\n\n');
  return { text, tokens: estimateTokens(text), outside: fitted.some(({ outside }) => outside) };
}

async function gather(db: Db, { task, request, state, material = [] }: ContextInput): Promise<Section[]> {
  const [facts, drafts, history] = await Promise.all([
    relevantFacts(db, task, request),
    pastDrafts(db, task, request),
    threadHistory(db, task),
  ]);
  const working = material
    .filter((item) => !(item.private && task.inChannel))
    .map(({ id, title, text, outside = true }) => ({ text, labels: { id, title }, outside }));
  return [
    { heading: 'Long-term facts (where two disagree, the newer holds)', weight: 2, entries: facts },
    { heading: 'Past drafts', weight: 1, entries: drafts },
    { heading: 'Thread history', weight: 4, entries: history, reversed: true },
    { heading: 'Working material', weight: 8, entries: working.reverse(), reversed: true },
    { heading: 'Task state', weight: 8, entries: state ? [{ text: state }] : [] },
  ];
}

/** Those that share words with the request, then the newest: "I write in British English" matches no request. */
async function relevantFacts(db: Db, task: ContextTask, request: string): Promise<Entry[]> {
  const limit = MAX_FACTS_OF_A_KIND;
  const found = await Promise.all([
    factsOf(db, task, { search: request, matching: 'any', limit }),
    factsOf(db, task, { limit }),
  ]);
  return [...new Map(found.flat().map((fact) => [fact.id, fact])).values()].map(({ text, author, statedAt }) => {
    const stated = `${statedAt.toISOString().slice(0, 16)}Z`;
    return author === task.person.id
      ? { text, lead: `- (${stated}) ` }
      : { text, labels: { from: author, stated }, outside: true };
  });
}

/** A draft quotes logs and pages, so it counts as outside content. */
async function pastDrafts(db: Db, task: ContextTask, request: string): Promise<Entry[]> {
  const channel = task.inChannel ? channelOf(task) : null;
  if (task.inChannel && !channel) return [];
  const who = { workspace: task.person.workspace, person: task.person.id };
  const found = await searchDrafts(db, who, request, { channel, matching: 'any', limit: MAX_DRAFTS });
  return found.map(({ number, title, status, markdown }) => {
    const start = startWithin(hideSecrets(markdown), DRAFT_TOKENS);
    const text = estimateTokens(markdown) > DRAFT_TOKENS ? `${start}…` : start;
    return { text, labels: { draft: String(number), title, status }, outside: true };
  });
}
