import { MAX_LEAD_MINUTES } from '../../../../servers/todos/contract/todo.ts';
import { type Reader, Refusal, type StepContext, shorten, textView, when } from '../../../index.ts';
import type { Due } from '../../../lib/time/due.ts';
import type { Timing } from '../../../lib/time/reading.ts';
import { messages } from '../wording/index.ts';
import { isPast } from './describe.ts';

/** A timing that is already certain, as a form or a button gives. */
export function exactly(due: Due | null, recurrence: string | null = null): Timing {
  return { due, recurrence, options: [], problem: null, stated: { day: true, time: true } };
}

/** Refuses a time that cannot be kept, and asks where two readings are open. */
export async function settleTiming(task: StepContext, timing: Timing, title: string): Promise<Timing> {
  const t = messages(task.language);
  const { problem, options } = timing;
  if (problem) {
    const words = shorten(problem.words, 100);
    if (problem.kind === 'past') throw new Refusal(t.problem.pastDate(timing.due ? when(task, timing.due) : words));
    throw new Refusal(
      problem.kind === 'impossible' ? t.problem.impossibleDate(words) : t.problem.unsupportedRepeat(words),
    );
  }
  if (options.length === 0) return timing;
  const { choice } = await task.ask({
    view: textView(t.question.whichTime(title)),
    choices: options.map((due) => ({ value: due, label: when(task, due) })),
    acceptsTime: true,
  });
  refusePast(task, choice);
  return { ...timing, due: choice, options: [] };
}

export function refusePast(reader: Reader, due: Due): void {
  if (isPast(reader, due)) throw new Refusal(messages(reader.language).problem.pastDate(when(reader, due)));
}

export function refuseLongLead({ language }: Reader, minutes: number | null | undefined): void {
  if (minutes && minutes > MAX_LEAD_MINUTES) throw new Refusal(messages(language).problem.leadTooLong);
}
