import { MAX_TODOS_PER_CALL, type NewTodo } from '../../../../servers/todos/contract/tools.ts';
import { Refusal, readingContext, type StepContext, shorten } from '../../../index.ts';
import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { readDraft } from '../language/index.ts';
import type { TodoDraft } from '../language/reading.ts';
import { messages } from '../wording/index.ts';
import { refuseLongLead, settleTiming } from './timing.ts';

const QUOTED_TITLE_LENGTH = 120;

type Worded = Pick<NewTodo, 'title' | 'description'>;

export interface Drafted {
  drafts?: TodoDraft[];
  /** In place of drafts: a text to take as one to-do. */
  text?: string;
  aboutThis?: boolean;
  link?: string | null;
}

/** Turns what was read into to-dos that can be stored, asking where a time is open. */
export async function settleDrafts(task: StepContext, input: Drafted): Promise<NewTodo[]> {
  const t = messages(task.language);
  const drafts = input.drafts ?? [readDraft(input.text ?? '', readingContext(task))];
  if (drafts.length > MAX_TODOS_PER_CALL) throw new Refusal(t.problem.tooManyAtOnce(MAX_TODOS_PER_CALL));
  const source = input.aboutThis ? await sourceOf(task) : null;
  const todos: NewTodo[] = [];
  for (const { timing, priority, ...draft } of drafts) {
    const title = draft.title.trim() || source?.title;
    if (!title) throw new Refusal(input.aboutThis ? t.problem.needsThread : t.problem.emptyTitle);
    const { due, recurrence } = await settleTiming(task, timing, title);
    const { description, tags, remindAtDue, remindBefore } = draft;
    refuseLongLead(task, remindBefore);
    const link = source?.link ?? input.link ?? null;
    todos.push({
      title,
      description,
      tags,
      remindAtDue,
      remindBefore,
      priority: priority ?? 'medium',
      due,
      recurrence,
      link,
    });
  }
  if (todos.length === 0) throw new Refusal(t.problem.emptyTitle);
  return todos;
}

/** A token may carry a label before its closing bracket. */
function tokensIn({ title, description = '' }: Worded): Set<string> {
  return new Set(`${title} ${description}`.match(/<[@!][^<>|]+(?=[>|])/g)?.map((token) => `${token}>`));
}

/** For each of the to-dos, which of a message's mentions are on its line or on no line at all. */
export function notifiedBy(todos: Worded[], mentions: string[]): string[][] {
  const named = todos.map(tokensIn);
  const onSomeLine = new Set(named.flatMap((tokens) => [...tokens]));
  return named.map((tokens) => mentions.filter((mention) => tokens.has(mention) || !onSomeLine.has(mention)));
}

/**
 * What "this" stands for: a forwarded message, or else the thread. Its first line is only ever a title: none of it is
 * read as a request.
 */
async function sourceOf(task: StepContext): Promise<{ title: string; link?: string } | null> {
  const { channel, threadTs } = task.origin;
  const forwarded = task.quoted.find(({ kind }) => kind === 'message');
  const source = forwarded ?? (channel && threadTs ? await task.chat.quote(channel, threadTs) : null);
  if (!source) return null;
  const firstLine = decodeSlackText(source.text ?? '')
    .trim()
    .split('\n')[0];
  const title = shorten(firstLine || messages(task.language).todo.thisThread, QUOTED_TITLE_LENGTH);
  return { title, link: source.link };
}
