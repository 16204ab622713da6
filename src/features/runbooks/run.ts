import { z } from 'zod';
import { titleOfRun } from '../../../servers/runbooks/contract/runbook.ts';
import {
  approversOf,
  defineWorkflow,
  FinalError,
  type Form,
  type Outcome,
  type Part,
  Refusal,
  refuseIfLocked,
  type StepContext,
  textView,
  type View,
  type Workflow,
} from '../../index.ts';
import { type Conditions, holds } from '../../lib/conditions.ts';
import { fillText } from '../../lib/text/placeholders.ts';
import { CALL_STEP_SECONDS } from '../tools/run-tool.ts';
import {
  approversIn,
  holdingLock,
  isStillApproved,
  lockOf,
  type RunServices,
  type RunSoFar,
  secondsOn,
  stepName,
  type Tries,
  tryCall,
} from './calls.ts';
import { refuseIfFaulty } from './check.ts';
import { type RunbookStep, resultNamed } from './definition.ts';
import { describeRule, type Planned, planRun, ruleOfRun, stepsAhead } from './plan.ts';
import { prepareRun, RUN_WORKFLOW, type RunRequest, refuseTwin } from './prepare.ts';
import { keptOf, resultFields, valueReader } from './results.ts';
import { nextUndo, type RollingBack, runUndo, undoable, withLateFinish } from './roll-back.ts';
import { localized, messages } from './wording.ts';

interface States {
  prepare: RunRequest;
  approve: Planned;
  step: { run: RunSoFar; index: number; tries?: Tries };
  rollBack: Pick<RollingBack, 'run' | 'stoppedAt'>;
  undo: RollingBack;
}

const requestSchema = z.object({
  runbook: z.string(),
  values: z.record(z.string(), z.union([z.string(), z.array(z.string()), z.null()])).optional(),
  dryRun: z.boolean().optional(),
  cause: z.string().optional(),
});

export function runWorkflow(services: RunServices): Workflow {
  return defineWorkflow<States>({
    name: RUN_WORKFLOW,
    version: 1,
    title: localized((t) => t.runbooks.title),
    audience: 'origin',
    transferable: true,
    input: requestSchema,
    start: 'prepare',
    states: {
      prepare: {
        label: localized((t) => t.runbooks.prepare),
        repeatable: true,
        async run(task, request) {
          await refuseTwin(services.db, task, request);
          const planned = await prepareRun(services, task, request);
          const t = messages(task.language);
          if ('filled' in planned)
            return { next: 'prepare', data: { ...request, values: planned.filled }, label: t.runbooks.prepare };
          if (request.dryRun) return { done: { view: dryRun(services, task, planned) } };
          return { next: 'approve', data: planned, ahead: namesAhead(planned, 0) };
        },
      },
      approve: {
        label: localized((t) => t.runbooks.approval),
        async run(task, planned) {
          // Nobody is asked to approve what a person's lock would stop.
          if (planned.runbook.lock)
            await refuseIfLocked(services.db, { ...task, taskId: task.id, now: services.clock.now() }, lockOf(planned));
          const approvedBy = await approveRun(services, task, planned);
          // A tool may have gone during the wait, and the run would stop half done.
          const { host, config } = services;
          refuseIfFaulty(planned.runbook, host.finder(host.servers(), config().mcpServers));
          return onward(task, { ...planned, approvedBy, finished: [], skipped: [] }, 0);
        },
      },
      step: {
        label: localized((t) => t.runbooks.title),
        timeoutSeconds: CALL_STEP_SECONDS,
        run: (task, data) => runStep(services, task, data),
        fallback({ run, index }, language) {
          if (undoable(run).length === 0) return null;
          return { label: messages(language).runbooks.rollBack, next: 'rollBack', data: { run, stoppedAt: index } };
        },
      },
      rollBack: {
        label: localized((t) => t.runbooks.rollBack),
        run(task, { run, stoppedAt }) {
          const counted = withLateFinish(task, run, stoppedAt);
          return nextUndo(task, { run: counted, stoppedAt, left: undoable(counted), undone: [], notUndone: [] });
        },
      },
      undo: {
        label: localized((t) => t.runbooks.rollBack),
        timeoutSeconds: CALL_STEP_SECONDS,
        run: (task, data) => runUndo(services, task, data),
        fallback({ left: [index, ...left], ...rest }, language) {
          if (index === undefined) return null;
          const data: RollingBack = {
            ...rest,
            left,
            notUndone: [...rest.notUndone, stepName(rest.run, index)],
            tries: undefined,
          };
          return { label: messages(language).runbooks.skipUndo, next: 'undo', data };
        },
      },
    },
  });
}

/** Gives those who approved. `lead` goes before the steps. */
async function approveRun(
  services: RunServices,
  task: StepContext,
  planned: Planned,
  lead = planned.cause,
): Promise<string[]> {
  const { parts, calls, rule } = planRun(services, planned, task.language);
  const summary = messages(task.language).runbooks.approve(titleOfRun(planned.runbook, planned.values));
  const why: Part[] = lead ? [{ kind: 'text', text: lead }] : [];
  const view: View = { summary, parts: [{ kind: 'text', text: summary, strong: true }, ...why, ...parts] };
  return rule ? approversOf(await task.approve({ view, calls, rule })) : [];
}

function dryRun(services: RunServices, { language }: StepContext, planned: Planned): View {
  const t = messages(language).runbooks;
  const { parts, rule } = planRun(services, planned, language);
  const summary = t.dryRun(titleOfRun(planned.runbook, planned.values));
  const approval = rule ? t.wouldNeed(describeRule(rule, language)) : t.needsNoApproval;
  return {
    summary,
    parts: [{ kind: 'text', text: summary, strong: true }, ...parts, { kind: 'text', text: approval }],
  };
}

function namesAhead(planned: Planned, from: number): string[] {
  return stepsAhead(planned, from).map(([index]) => stepName(planned, index));
}

/** Results that the step's conditions read, and that a step which did run has not given. */
function missingFor({ runbook, values, finished }: RunSoFar, { when = {} }: RunbookStep): string[] {
  const ran = finished.map((index) => runbook.steps[index]?.id);
  return Object.keys(when).filter(
    (name) => ran.includes(resultNamed(name)?.id ?? '') && (values[name] ?? null) === null,
  );
}

/** A condition on a missing result must not pass over its step, which may be an approval: the step fails. */
function knownOf(run: RunSoFar, step: RunbookStep): Conditions {
  const missing = missingFor(run, step);
  return Object.fromEntries(Object.entries(step.when ?? {}).filter(([name]) => !missing.includes(name)));
}

/** Goes to the first step from this one on whose conditions hold, or ends the run. */
function onward(task: StepContext, run: RunSoFar, from: number): Outcome<States> {
  const { runbook, values, skipped } = run;
  const approvedBy = approversIn(run);
  const lookUp = valueReader(values, task.language, false);
  const index = runbook.steps.findIndex((step, at) => at >= from && holds(knownOf(run, step), lookUp));
  if (index >= 0)
    return { next: 'step', data: { run, index }, label: stepName(run, index), ahead: namesAhead(run, index + 1) };
  const t = messages(task.language).runbooks;
  const title = titleOfRun(runbook, values);
  const summary = skipped.length > 0 ? t.doneBut(title, skipped) : t.done(title);
  const parts: Part[] = [{ kind: 'text', text: summary, strong: true }];
  if (runbook.done && skipped.length === 0)
    parts.push({
      kind: 'text',
      text: fillText(runbook.done, (name) => (typeof values[name] === 'object' ? '…' : values[name])),
    });
  if (approvedBy.length > 0) parts.push({ kind: 'note', text: t.approvedBy(approvedBy.map((id) => `<@${id}>`)) });
  return { done: { view: { summary, parts } } };
}

async function runStep(services: RunServices, task: StepContext, data: States['step']): Promise<Outcome<States>> {
  const { index, tries } = data;
  const run = await holdingLock(task, data.run);
  const step = run.runbook.steps[index];
  if (!step) throw new FinalError('The run has no such step.');
  const label = stepName(run, index);
  const lookUp = valueReader(run.values, task.language, true);
  for (const name of missingFor(run, step)) lookUp(name);
  const finish = (result: object, more?: Partial<RunSoFar>): Outcome<States> => {
    const values = { ...run.values, ...keptOf(run.runbook, step, result) };
    return onward(task, { ...run, ...more, values, finished: [...run.finished, index] }, index + 1);
  };

  if ('wait' in step) {
    if (tries) return finish({});
    return {
      next: 'step',
      data: { run, index, tries: { made: 1, retries: task.retries } },
      label,
      at: secondsOn(services, step.wait),
    };
  }
  if ('stop' in step) throw new Refusal(`${titleOfRun(run.runbook, run.values)}: ${fillText(step.stop, lookUp)}`);
  if ('ask' in step) return finish({ answer: await askOf(task, fillText(step.ask, lookUp), step.choices) });
  if ('approve' in step) {
    const { by, count, secondPerson } = step;
    const answer = await task.approve({
      view: textView(fillText(step.approve, lookUp)),
      calls: [],
      rule: { by, count, secondPerson },
    });
    const people = approversOf(answer);
    return finish({ by: people.join(',') }, { approvedMidway: [...(run.approvedMidway ?? []), ...people] });
  }
  const rule = run.approvedBy.length > 0 && ruleOfRun(run);
  if (rule && (rule.by || rule.secondPerson) && !(await isStillApproved(services, task, run, rule))) {
    const approvedBy = await approveRun(services, task, run, messages(task.language).runbooks.approverIsGone(label));
    return { next: 'step', data: { ...data, run: { ...run, approvedBy } }, label };
  }
  const made = await tryCall(services, task, { run, call: step, label, tries });
  if ('again' in made)
    return { next: 'step', data: { run, index, tries: made.again }, label, at: made.at, failed: true };
  if (made.outcome === 'skipped') return onward(task, { ...run, skipped: [...run.skipped, label] }, index + 1);
  return finish(resultFields(made));
}

async function askOf(
  task: StepContext,
  question: string,
  choices: (string | number)[] | undefined,
): Promise<string | number> {
  const view = textView(question);
  if (choices) {
    const { choice } = await task.ask({
      view,
      choices: choices.map((one, index) => ({ value: `choice${index}`, label: String(one) })),
    });
    return choices[Number(choice.slice('choice'.length))] ?? '';
  }
  const { button } = messages(task.language);
  const form: Form = {
    title: button.answer,
    submit: button.send,
    close: button.back,
    fields: [{ kind: 'text', name: 'answer', label: question, maxLength: 500 }],
  };
  const { values } = await task.ask({
    view,
    choices: [{ value: 'answer', label: button.answer, style: 'primary', form }],
  });
  return String(values?.answer ?? '').trim();
}
