import {
  type AgentRuntime,
  defineWorkflow,
  FinalError,
  ModelDown,
  mayHaveChanged,
  needsModel,
  noWrites,
  type Outcome,
  OverLimit,
  type Part,
  Refusal,
  type Reply,
  type State,
  type Workflow,
} from '../../../index.ts';
import { escapeSlackText } from '../../../lib/text/slack-wire.ts';
import { offerAsTodo } from '../../todos/routing/match.ts';
import { AGENT_WORKFLOW, type Assignment, assignmentSchema } from '../assignment.ts';
import { adoptReadyPlan, reviewReadyPlan } from '../ready-plan.ts';
import { accountOfFailure, answerWithReceipt, closingReceipt, endsWithTodoReceipt, unmadeWrites } from '../receipt.ts';
import { giveWayToReplies } from '../replies.ts';
import { localized, messages } from '../wording.ts';
import { approveWrites, awaitsApproval } from './approve-writes.ts';
import { enter, type Job, newJob, type Running, stepLabel } from './job.ts';
import {
  answerNextCall,
  isPlainRead,
  makePlannedCall,
  makeReads,
  retryFailedCalls,
  waitForServers,
} from './make-calls.ts';
import { isAnsweredAtOnce, sortCalls } from './sort-calls.ts';
import { takeTurn } from './turn.ts';

/** Models and tools have time-outs of their own, and the task has its cap. */
const timeoutSeconds = 24 * 3600;

interface States {
  begin: Assignment;
  review: { job: Job };
  turn: Job;
  read: Job;
  approve: Job;
  call: Job;
  /** `retries` is the task's, when it failed. */
  failed: { job: Job; retries: number };
  finish: Job;
}

/** What happens next. Each pass through here is a checkpoint. */
function nextState(run: Running): 'turn' | 'read' | 'approve' | 'call' | 'finish' {
  const { steps, index, work, answer } = run.job;
  const [call] = work?.pending ?? [];
  if (work && call) {
    if (isPlainRead(run, work, call)) return 'read';
    return awaitsApproval(run, work, call) ? 'approve' : 'call';
  }
  if (work) return 'turn';
  if (steps.length > 0 ? index >= steps.length : answer) return 'finish';
  return steps[index]?.call ? 'call' : 'turn';
}

/** The model takes a turn; its reads are made together, its writes approved together and made one by one; and so on until it answers. */
export function agentWorkflow(agents: AgentRuntime): Workflow {
  const label = localized((t) => t.agents.step.work);
  const state = (work: (run: Running) => Promise<Outcome<States> | undefined>): State<Job, States> => ({
    label,
    timeoutSeconds,
    async run(task, job) {
      const run = { agents, task, job };
      await waitForServers(run);
      return (await work(run)) ?? onward(run);
    },
  });

  return defineWorkflow<States>({
    name: AGENT_WORKFLOW,
    version: 1,
    title: localized((t) => t.agents.title),
    converses: true,
    input: assignmentSchema,
    start: 'begin',
    states: {
      begin: {
        label,
        repeatable: true,
        async run(task, assignment) {
          const run = { agents, task, job: newJob(assignment) };
          const usesModel = !assignment.plan?.steps.every(({ call }) => call);
          if (usesModel && !agents.available()) throw new Refusal(needsModel(task));
          await enter(run, assignment.agent);
          const needsReview = await adoptReadyPlan(run);
          return needsReview ? { next: 'review', data: { job: run.job }, ahead: labelsOf(run) } : onward(run);
        },
      },
      review: {
        label: localized((t) => t.agents.step.review),
        async run(task, { job }) {
          await reviewReadyPlan({ agents, task, job });
          return onward({ agents, task, job });
        },
      },
      turn: state(async (run) => {
        const { task, job } = run;
        const ending = await takeTurn(run).catch((error: unknown) => afterModelError(run, error));
        if (typeof ending === 'object') return ending;
        if (ending === 'failed') {
          task.say(accountOfFailure(task, job));
          return {
            next: 'failed',
            data: { job, retries: task.retries },
            label: labelsOf(run)[0],
            unmade: unmadeWrites(run),
          };
        }
        if (ending !== 'answered' || nextState(run) !== 'finish') return undefined;
        return endsWithTodoReceipt(run) ? sayAnswer(run) : { done: await answerWithReceipt(run) };
      }),
      read: state(makeReads),
      approve: state(approveWrites),
      call: state(async (run) => {
        const { work } = run.job;
        if (!work) return makePlannedCall(run);
        // A task that 0.1.0 stored can have any control pending.
        if (isAnsweredAtOnce(work.pending[0])) return void (await sortCalls(run, work, work.pending.splice(0)));
        return answerNextCall(run, work);
      }),
      failed: {
        label,
        timeoutSeconds,
        async run(task, { job, retries }) {
          if (task.retries === retries) throw new FinalError(job.failed?.map(({ cause }) => cause).join('\n'));
          await retryFailedCalls({ agents, task, job });
          return onward({ agents, task, job });
        },
      },
      finish: state(async (run) =>
        endsWithTodoReceipt(run) && !run.job.isAnswerSaid ? sayAnswer(run) : { done: await closingReceipt(run) },
      ),
    },
  });
}

async function onward(run: Running): Promise<Outcome<States>> {
  // Only between steps, so that a reply never comes between a write and its outcome.
  await giveWayToReplies(run);
  const next = nextState(run);
  const [label, ...ahead] = labelsOf(run);
  return { next, data: run.job, label, ahead: next === 'finish' ? [] : ahead, unmade: unmadeWrites(run) };
}

/** The to-do receipt's Undo button redraws the message that it is on, so the answer gets one of its own. */
async function sayAnswer(run: Running): Promise<undefined> {
  run.task.say((await answerWithReceipt(run)).view);
  run.job.isAnswerSaid = true;
}

/** The step at hand, and those after it. */
function labelsOf({ task, job: { steps, index, outline } }: Running): string[] {
  const ready = steps.map(({ title }, place) => (steps.length > 1 ? `${place + 1}. ${title}` : title));
  if (ready.length > 0) return ready.slice(Math.min(index, steps.length - 1)).map(stepLabel);
  return outline ?? [messages(task.language).agents.step.work];
}

/** If no model ever answers, the rules take the request over. */
function afterModelError({ task, job }: Running, error: unknown): Outcome<States> {
  const t = messages(task.language);
  const { byRule, text } = job.assignment;
  const isUntouched = !job.heard && !job.work?.caller && !job.work?.messages.some(({ role }) => role === 'assistant');
  if (byRule && isUntouched && (error instanceof ModelDown || error instanceof OverLimit)) {
    const { workflow, input, audience } = byRule;
    if (workflow) return { instead: { workflow, input, audience, note: t.agents.byRules } };
    const parts: Part[] = [
      { kind: 'text', text: `${error.message} ${t.agents.modelDown}` },
      ...offerAsTodo(task.language, escapeSlackText(text), { askedIn: task.id }),
    ];
    return { instead: { workflow: 'reply', input: { kind: 'unknown', parts } satisfies Reply, audience } };
  }
  // The card of a refusal lists the writes made, and is silent if there are none.
  if (!(error instanceof Refusal) || task.effects().some(mayHaveChanged)) throw error;
  throw new Refusal(`${error.message}\n${noWrites(task.unvouchedTools(), t)}`);
}
