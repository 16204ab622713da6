import type { Language } from '../../lib/text/language.ts';
import { whyNoAccess } from '../access/access.ts';
import type { Person } from '../types/person.ts';
import { type Request, wordsOf } from '../types/request.ts';
import { inLanguage, type Workflows } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';
import type { Conclusion } from './conclude.ts';
import type { TaskRun } from './task-run.ts';

/** Ends the task of someone with no role, before its request is read. Only they see the refusal. */
export function turnAway(run: TaskRun, person: Person, workflows: Workflows): Conclusion {
  const { task } = run;
  const { request, checkpoint } = task;
  const begun = task.decision !== null;
  const { timer, direct } = request.origin;
  // A channel relies on its reminders, and would not know that they have stopped.
  if (!begun && timer && !timer.schedule && !direct) {
    const advice = request.body.kind === 'run' ? workflows.get(request.body.workflow)?.ifOwnerIsGone : undefined;
    const cause = [
      messages(person.language).access.authorGone(`<@${person.id}>`),
      inLanguage(advice ?? '', person.language),
    ];
    return { kind: 'end', status: 'declined', cause: cause.join(' ').trim() };
  }
  if (!begun && !expectsAnswer(request)) return { kind: 'end', status: 'done' };
  if (!begun) checkpoint.language = languageOf(request, person.language);
  // The clicked message may be a channel's, and is not theirs to change.
  task.request = { ...request, origin: { ...request.origin, messageId: undefined } };
  const subject = task.decision?.workflow ?? (request.origin.timer ? 'schedule' : request.origin.via);
  run.trace({ kind: 'request', name: 'role', outcome: 'refuse', detail: { subject } });
  return { kind: 'end', status: 'declined', cause: whyNoAccess(person, checkpoint.language) };
}

/** For a request that has not been read. */
export function languageOf(request: Request, usual: Language): Language {
  return /\p{Script=Han}/u.test(wordsOf(request)) ? 'zh' : usual;
}

/** A person's own reminders and digests, and talk in a thread are dropped without a word. */
export function expectsAnswer({ origin, body }: Request): boolean {
  if (origin.timer) return origin.timer.schedule !== undefined;
  // Another bot might answer a refusal, and so on without end.
  if (origin.throughApp) return false;
  return origin.via !== 'task' && (body.kind !== 'text' || body.addressed);
}
