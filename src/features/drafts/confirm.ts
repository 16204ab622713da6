import { type Config, type Outcome, Refusal, type StepContext, textView } from '../../index.ts';
import { callDrafts, readDraft } from './call.ts';
import { type ReviewStates, showAgain } from './change.ts';
import { checkText, mayPublish } from './check/index.ts';
import { MAX_NAMED_PROBLEMS } from './check/wording.ts';
import { messages } from './wording.ts';

export interface Confirm {
  draft: number;
  /** The one that was shown. Without it, the one that is up for review. */
  version?: number;
  /** How many had been confirmed when it was shown. A second press must not confirm the next ones unseen. */
  confirmed?: number;
  links?: boolean;
}

/** Nobody is looking at a preview when one of these starts a task. */
const UNATTENDED = ['timer', 'task', 'webhook'];

/** Puts on the record that the person vouches for the figures, or the links, that they were shown. */
export async function confirm(task: StepContext, input: Confirm, config: Config): Promise<Outcome<ReviewStates>> {
  const t = messages(task.language).drafts;
  const draft = await readDraft(task, input.draft);
  const { number, latest: version } = draft;
  if (!mayPublish(task.person, draft, config)) throw new Refusal(t.mayNotConfirm);
  if ((input.version ?? version) !== version) throw new Refusal(t.problem.not_current);

  const problems = await checkText(draft);
  const kind = input.links ? 'link' : 'figure';
  if (!problems.some((problem) => problem.kind === kind))
    throw new Refusal(input.links ? t.noLinkToKeep : t.nothingToConfirm);
  const figures = problems.slice(0, MAX_NAMED_PROBLEMS).flatMap((problem) => {
    if (problem.kind !== kind || !('text' in problem)) return [];
    return { figure: 'figure' in problem ? problem.figure : problem.citation, line: problem.text };
  });
  const wasShown =
    !UNATTENDED.includes(task.origin.via) &&
    (input.version !== undefined || draft.reviewTask !== null) &&
    (input.confirmed ?? draft.confirmations.length) === draft.confirmations.length;
  if (!wasShown || figures.length === 0)
    return showAgain(task, { draft: number, version }, textView(t.readBeforeConfirming));

  const told = t.confirmed(
    `<@${task.person.id}>`,
    figures.map(({ figure }) => figure),
  );
  await callDrafts(task, 'drafts.confirm', { draft: number, version, figures }, { label: told });
  return showAgain(task, { draft: number, version }, textView(told));
}
