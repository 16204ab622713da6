import {
  ANY_TOOL,
  defineWorkflow,
  FinalError,
  mayCall,
  mayHaveChanged,
  needsApproval,
  noWrites,
  type Outcome,
  Refusal,
  type Services,
  type StepContext,
  shorten,
  type ToolHost,
  type Workflow,
  whyDenied,
} from '../../index.ts';
import { answerCall } from './loop/answer-call.ts';
import { currentStep, enter, type Job, newJob } from './loop/job.ts';
import { AGENT_WORKFLOW, type Assignment, assignmentSchema, type PlanStep, soleStep } from './loop/plan.ts';
import { draftPlan, type Planning, prepareSteps } from './loop/planner.ts';
import { takeTurn } from './loop/turn.ts';
import { makePlannedCall, retryFailedCalls } from './loop/use-tool.ts';
import { EDIT, planApproval } from './plan-view.ts';
import { accountOfFailure, answerWithReceipt } from './receipt.ts';
import { localized, messages } from './wording.ts';
import { toolsOfStep, writesOf } from './writes.ts';

const MAX_LABEL_LENGTH = 100;
const CONNECTING_MS = 1500;
/** Models and tools have time-outs of their own, and the task has its cap. */
const timeoutSeconds = 24 * 3600;

interface States {
  begin: Assignment;
  plan: Planning;
  review: { job: Job; editFailed?: boolean };
  turn: Job;
  call: Job;
  /** `retries` is the task's, when the step failed. */
  failed: { job: Job; retries: number };
  finish: Job;
}

/** Plan → approval, if it writes → for each step, model turns and tool calls → the answer and its receipt. */
export function agentWorkflow({
  agents,
  host,
  config,
  db,
}: Pick<Services, 'agents' | 'host' | 'config' | 'db'>): Workflow {
  /** A model's plan is shown if it writes at all. A template's has been seen, so it asks only where a tool would. */
  function adopt(task: StepContext, job: Job, steps: PlanStep[]): Outcome<States> {
    const t = messages(task.language).agents;
    const last = steps.at(-1);
    const endsInRawData = job.planned && last?.call && writesOf(host, last).length === 0;
    job.steps = endsInRawData ? [...steps, soleStep(t.step.answer, [])] : steps;
    const asks = steps.some((step) =>
      job.planned
        ? writesOf(host, step).length > 0
        : toolsOfStep(host, step).some((tool) => needsApproval(tool, config().tools)),
    );
    return asks ? { next: 'review', data: { job }, ahead: job.steps.map(labelOf) } : onward(job);
  }

  return defineWorkflow<States>({
    name: AGENT_WORKFLOW,
    version: 1,
    title: localized((t) => t.agents.title),
    input: assignmentSchema,
    start: 'begin',
    states: {
      begin: {
        label: localized((t) => t.agents.step.begin),
        repeatable: true,
        async run(task, assignment) {
          const job = newJob(assignment);
          const written = assignment.plan?.steps;
          const needsModel = !written?.every(({ call }) => call);
          if (needsModel && !agents.available()) throw new Refusal(messages(task.language).agents.needsModel);
          const agent = await enter(agents, task, job, assignment.agent);
          if (!written) {
            const connecting = host.servers().filter((server) => server.health().state === 'connecting');
            await Promise.all(connecting.map((server) => server.settle(CONNECTING_MS)));
            return { next: 'plan', data: { job }, label: messages(task.language).agents.step.begin };
          }
          refuseForbiddenCalls(host, task, written);
          // Waits for each server that the plan names, and fails with the state of one that is down.
          await Promise.all(
            written.flatMap(({ call, tools }) => (call ? [call.tool] : tools)).map((name) => host.find(name)),
          );
          const steps = prepareSteps(agents, task, agent, written);
          if ('problem' in steps) throw new Refusal(steps.problem);
          return adopt(task, job, steps.value);
        },
      },
      plan: {
        label: localized((t) => t.agents.step.begin),
        timeoutSeconds,
        async run(task, planning) {
          const { job, edit, retry } = planning;
          const draft = await draftPlan(agents, task, planning);
          const label = messages(task.language).agents.step.begin;
          if ('retry' in draft && !retry) return { next: 'plan', data: { job, edit, retry: draft.retry }, label };
          if ('retry' in draft && edit !== undefined) return { next: 'review', data: { job, editFailed: true } };
          // With no usable plan, the request is one step.
          const whole = [soleStep(messages(task.language).agents.step.work, [ANY_TOOL])];
          const { written, steps } = 'retry' in draft ? { written: whole, steps: whole } : draft;
          return adopt(
            task,
            { ...job, planned: true, assignment: { ...job.assignment, plan: { steps: written } } },
            steps,
          );
        },
      },
      review: {
        label: localized((t) => t.agents.step.review),
        async run(task, { job, editFailed = false }) {
          const { choice, values } = await task.approve(
            planApproval(task, host, job, { editFailed, editable: agents.available() }),
          );
          return choice === EDIT
            ? { next: 'plan', data: { job, edit: String(values?.steps ?? '') }, ahead: [] }
            : onward(job);
        },
      },
      turn: {
        label: localized((t) => t.agents.step.work),
        timeoutSeconds,
        async run(task, job) {
          const ending = await takeTurn(agents, task, job).catch((error: unknown) => sayIfNothingChanged(task, error));
          if (ending !== 'failed') return onward(job);
          task.post(accountOfFailure(task, job));
          return { ...onward(job), next: 'failed', data: { job, retries: task.retries } };
        },
      },
      call: {
        label: localized((t) => t.agents.step.work),
        timeoutSeconds,
        async run(task, job) {
          const { call } = currentStep(job);
          if (job.work) await answerCall(agents, task, job, job.work);
          else if (call) await makePlannedCall(agents, task, job, call);
          return onward(job);
        },
      },
      failed: {
        label: localized((t) => t.agents.step.work),
        timeoutSeconds,
        async run(task, { job, retries }) {
          if (task.retries === retries) throw new FinalError(job.failed?.map(({ cause }) => cause).join('\n'));
          await retryFailedCalls(agents, task, job);
          return onward(job);
        },
      },
      finish: {
        label: localized((t) => t.agents.step.answer),
        repeatable: true,
        run: async (task, job) => ({ done: await answerWithReceipt({ db, host }, task, job) }),
      },
    },
  });
}

/** Before any of a ready plan runs, so that it does not stop half done. */
function refuseForbiddenCalls(host: ToolHost, task: StepContext, steps: PlanStep[]): void {
  const tool = steps.find(({ call }) => call && !mayCall(task.person, host.known(call.tool) ?? { name: call.tool }))
    ?.call?.tool;
  if (!tool) return;
  task.trace({ kind: 'request', name: 'role', outcome: 'refuse', detail: { subject: tool } });
  throw new Refusal(whyDenied(task, 'tools', tool, host.known(tool)?.personal));
}

function onward(job: Job): Outcome<States> {
  const labels = job.steps.map(labelOf);
  const step = job.steps[job.index];
  if (!step) return { next: 'finish', data: job, label: labels.at(-1), ahead: [] };
  const calling = job.work ? job.work.pending.length > 0 : step.call;
  return { next: calling ? 'call' : 'turn', data: job, label: labels[job.index], ahead: labels.slice(job.index + 1) };
}

function labelOf({ title }: PlanStep, index: number, steps: PlanStep[]): string {
  return `${steps.length > 1 ? `${index + 1}. ` : ''}${shorten(title.replace(/\s+/g, ' '), MAX_LABEL_LENGTH)}`;
}

/** The card of a refusal lists the writes made, and is silent if there are none. */
function sayIfNothingChanged(task: StepContext, error: unknown): never {
  if (!(error instanceof Refusal) || task.effects().some(mayHaveChanged)) throw error;
  throw new Refusal(`${error.message}\n${noWrites(task.unvouchedTools(), messages(task.language))}`);
}
