import { titleOfRun } from '../../../servers/runbooks/contract/runbook.ts';
import { mayHaveChanged, type Outcome, type StepContext, type View } from '../../index.ts';
import { holdingLock, type RunServices, type RunSoFar, stepName, type Tries, tryCall } from './calls.ts';
import { keptOf, resultFields } from './results.ts';
import { messages } from './wording.ts';

export interface RollingBack {
  run: RunSoFar;
  /** The step that did not finish. */
  stoppedAt: number;
  /** Still to undo, the latest first. */
  left: number[];
  undone: string[];
  notUndone: string[];
  tries?: Tries;
}

/** The latest first. */
export function undoable({ runbook, finished }: RunSoFar): number[] {
  return finished.filter((index) => 'undo' in (runbook.steps[index] ?? {})).reverse();
}

/** A step's call may have ended well just as the run was cancelled. The ledger knows, though the run does not. */
export function withLateFinish(task: StepContext, run: RunSoFar, index: number): RunSoFar {
  const step = run.runbook.steps[index];
  const last = task.effects().at(-1);
  const label = stepName(run, index);
  const isOwn = step && 'tool' in step && last?.tool === step.tool && last.label === label;
  const earlierAlike = run.finished.filter((at) => stepName(run, at) === label).length;
  const doneAlike = task.effects().filter((effect) => effect.label === label && effect.status === 'done').length;
  if (!isOwn || last.status !== 'done' || !last.result || doneAlike <= earlierAlike) return run;
  return {
    ...run,
    values: { ...run.values, ...keptOf(run.runbook, step, resultFields(last.result)) },
    finished: [...run.finished, index],
  };
}

export function nextUndo(task: StepContext, rollBack: RollingBack): Outcome<{ undo: RollingBack }> {
  const { run, stoppedAt, left, undone, notUndone } = rollBack;
  const t = messages(task.language).runbooks;
  const [label, ...ahead] = left.map((index) => t.undoOf(stepName(run, index)));
  if (label) return { next: 'undo', data: { ...rollBack, tries: undefined }, label, ahead };

  const title = titleOfRun(run.runbook, run.values);
  const wrote = new Set(
    task
      .effects()
      .filter(mayHaveChanged)
      .map((effect) => effect.label),
  );
  const staying = run.finished.filter((index) => !undoable(run).includes(index)).map((index) => stepName(run, index));
  const unfinished = [...run.skipped, ...(run.finished.includes(stoppedAt) ? [] : [stepName(run, stoppedAt)])];
  const lists = [
    [t.undone, undone],
    [t.notUndone, notUndone],
    [t.hasNoUndo, staying.filter((name) => wrote.has(name))],
    [t.unfinished, unfinished.filter((name) => wrote.has(name))],
  ] as const;
  const summary = notUndone.length > 0 ? t.partlyRolledBack(title) : t.rolledBack(title);
  const text = lists.flatMap(([say, names]) => (names.length > 0 ? say(names) : [])).join('\n');
  const view: View = {
    summary,
    parts: [
      { kind: 'text', text: summary, strong: true },
      { kind: 'text', text },
    ],
  };
  // Whoever pressed the button is at the end of the thread, and would not see an edit of the card.
  task.post(view);
  return { done: { view, calledOff: true } };
}

export async function runUndo(
  services: RunServices,
  task: StepContext,
  rollBack: RollingBack,
): Promise<Outcome<{ undo: RollingBack }>> {
  const [index, ...left] = rollBack.left;
  const step = index === undefined ? undefined : rollBack.run.runbook.steps[index];
  if (index === undefined || !step || !('tool' in step) || !step.undo) return nextUndo(task, { ...rollBack, left });
  const run = await holdingLock(task, rollBack.run);
  const name = stepName(run, index);
  const label = messages(task.language).runbooks.undoOf(name);
  task.relabel(label);
  const made = await tryCall(services, task, { run, call: step.undo, label, tries: rollBack.tries });
  if ('again' in made)
    return { next: 'undo', data: { ...rollBack, run, tries: made.again }, label, at: made.at, failed: true };
  const list = made.outcome === 'skipped' ? 'notUndone' : 'undone';
  return nextUndo(task, { ...rollBack, run, left, [list]: [...rollBack[list], name] });
}
