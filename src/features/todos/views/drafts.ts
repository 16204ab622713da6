import { MAX_TODOS_PER_CALL, type NewTodo } from '../../../../servers/todos/contract/tools.ts';
import { Refusal, readingContext, type StepContext } from '../../../index.ts';
import { readDraft } from '../language/index.ts';
import type { TodoDraft } from '../language/reading.ts';
import { messages } from '../wording/index.ts';
import { type Source, type Sourced, withSource } from './source.ts';
import { refuseLongLead, settleTiming } from './timing.ts';

type Worded = Pick<NewTodo, 'title' | 'description'>;

export interface Drafted extends Sourced {
  drafts?: TodoDraft[];
  /** In place of drafts: a text to take as one to-do. */
  text?: string;
  link?: string | null;
}

/** Turns what was read into to-dos that can be stored, asking where a time is open. */
export async function settleDrafts(
  task: StepContext,
  input: Drafted,
  source: Source | null = null,
): Promise<NewTodo[]> {
  const t = messages(task.language);
  const drafts = input.drafts ?? [draftOfText(task, input.text ?? '')];
  if (drafts.length > MAX_TODOS_PER_CALL) throw new Refusal(t.problem.tooManyAtOnce(MAX_TODOS_PER_CALL));
  const todos: NewTodo[] = [];
  // Every item of a list links to the source, and the first holds its text.
  for (const { timing, priority, ...draft } of drafts.map((one, index) => withSource(one, index ? null : source))) {
    const title = draft.title.trim();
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

/** A time and nothing else is when to be reminded of the source. */
function draftOfText(task: StepContext, text: string): TodoDraft {
  const draft = readDraft(text, readingContext(task));
  return { ...draft, remindAtDue: draft.title === '' && draft.timing.stated.time };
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
