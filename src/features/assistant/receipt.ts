import {
  ANY_TOOL,
  type CallRecord,
  type Effect,
  mayHaveChanged,
  noWrites,
  type Part,
  type Result,
  type Services,
  type StepContext,
  shorten,
  type ToolHost,
  uncertainWrites,
  type View,
} from '../../index.ts';
import { offerAsTodo } from '../todos/routing/match.ts';
import { resultsOf } from './loop/findings.ts';
import type { Job } from './loop/job.ts';
import { AGENT_WORKFLOW } from './loop/plan.ts';
import { messages } from './wording.ts';
import { writesOf } from './writes.ts';

const MAX_SUMMARY_LENGTH = 200;
/** The rest is behind the call's Details button. */
const MAX_RESULT_LENGTH = 2500;

/** The model's words are only ever the answer. What changed is read from the effect ledger. */
export async function answerWithReceipt(
  { db, host }: Pick<Services, 'db' | 'host'>,
  task: StepContext,
  job: Job,
): Promise<Result> {
  const t = messages(task.language);
  const { receipt } = t.agents;
  const { answer, assignment, failing } = job;
  // A read is in the ledger if it needed an approval.
  const { reads = [], effects = [] } = Object.groupBy(task.effects(), ({ tool }) =>
    host.known(tool)?.risk === 'read' ? 'reads' : 'effects',
  );
  const guarded = reads.map(({ tool }) => tool).filter((tool) => !host.known(tool)?.repeatable);
  const unvouched = [...new Set([...task.unvouchedTools(), ...guarded])];
  const made = effects.filter(isMade);
  const untouched = !effects.some(mayHaveChanged);
  const unfounded = untouched && answer !== null && claimsAChange(answer.text);
  const unplanned = job.findings.length === 1 && job.steps[0]?.tools.includes(ANY_TOOL);

  const ledger = [
    untouched && noWrites(unvouched, t),
    listed(
      receipt.changed,
      made.map(({ label, status }) => (status === 'assumed' ? receipt.assumed(label) : label)),
    ),
    ...uncertainWrites(effects, t),
    listed(receipt.notDone, notDone(host, job, effects)),
  ].flatMap((text) => text || []);
  const notes = [answer?.cutOff && receipt.cutOff, failing.length > 0 && receipt.failedCalls(failing.join(', '))];
  const parts: Part[] = [
    ...(unfounded ? [{ kind: 'text', text: receipt.unfounded, strong: true } as const] : []),
    ...(answer ? [answerPart(answer)] : await resultParts(db, task.id, job)),
    ...notes.flatMap((text): Part[] => (text ? [{ kind: 'note', text }] : [])),
    { kind: 'divider' },
    ...ledger.map((text): Part => ({ kind: 'text', text })),
    ...(untouched && (unfounded || unplanned) ? offerAsTodo(task.language, assignment.text) : []),
  ];
  const summary = summaryOf(unfounded ? '' : (answer?.text ?? ''), ledger);
  return { view: { summary, parts }, output: answer?.value, replay: { workflow: AGENT_WORKFLOW, input: assignment } };
}

/** What the model made of a step that failed. It may claim success, so the failure comes first. */
export function accountOfFailure(task: StepContext, { failed = [], answer }: Job): View {
  const summary = messages(task.language).tools.stepFailed([...new Set(failed.map(({ tool }) => tool))].join(', '));
  return { summary, parts: [{ kind: 'text', text: summary, strong: true }, ...(answer ? [answerPart(answer)] : [])] };
}

function isMade({ status }: Effect): boolean {
  return status === 'done' || status === 'assumed';
}

function listed(heading: string, lines: string[]): string {
  return lines.length > 0 ? [heading, ...lines.map((line) => `• ${line}`)].join('\n') : '';
}

/** Writes that were refused, and steps that were to write and never tried. */
function notDone(host: ToolHost, { steps }: Job, effects: Effect[]): string[] {
  const mended = ({ label }: Effect): boolean => effects.some((other) => other.label === label && isMade(other));
  const failed = effects.filter((effect) => !mayHaveChanged(effect) && !mended(effect));
  const tries = effects.map(({ tool }) => tool);
  // Each try counts for one step, so the second of two writes with one tool is missed too.
  const untried = steps.filter((step) => {
    const writes = writesOf(host, step).map(({ name }) => name);
    const index = tries.findIndex((tool) => writes.includes(tool));
    if (index >= 0) tries.splice(index, 1);
    return writes.length > 0 && index < 0;
  });
  return [...new Set(failed.map(({ label }) => label)), ...untried.map(({ title }) => title)];
}

function answerPart({ text, value }: NonNullable<Job['answer']>): Part {
  return { kind: value === undefined ? 'markdown' : 'code', text };
}

/** A plan that ends in exact calls answers with the last text that a model wrote, and what the calls since gave. */
async function resultParts(db: Services['db'], taskId: string, { findings }: Job): Promise<Part[]> {
  const since = findings.slice(
    Math.max(
      0,
      findings.findLastIndex((finding) => 'text' in finding),
    ),
  );
  const results = await resultsOf(db, taskId, since);
  return since.flatMap((finding): Part[] => {
    if ('text' in finding) return [{ kind: 'markdown', text: finding.text }];
    const text = shownResult(results.get(finding.callId));
    return text
      ? [
          { kind: 'note', text: finding.title },
          { kind: 'code', text },
        ]
      : [];
  });
}

function shownResult(result: CallRecord['result'] | undefined): string {
  return shorten(result?.text || (result?.output ? JSON.stringify(result.output, null, 2) : ''), MAX_RESULT_LENGTH);
}

function summaryOf(answer: string, ledger: string[]): string {
  const line = (text: string): string =>
    shorten(
      text
        .replace(/[*`#]+/g, '')
        .replace(/\s+/g, ' ')
        .trim(),
      MAX_SUMMARY_LENGTH,
    );
  return [line(answer), line(ledger.join(' '))].filter(Boolean).join(' — ');
}

const CHANGED =
  'set|added|created|saved|scheduled|deleted|removed|updated|sent|posted|published|closed|deployed|booked|marked|moved|renamed|filed';
const CLAIM = new RegExp(
  [
    `\\bI(?:['’]ve| have)?(?: (?:just|now|also|already|successfully))? (?:${CHANGED})\\b`,
    `\\bI(?:['’]ll| will) remind you\\b`,
    `\\b(?:your|the) (?:reminder|to-?do|task|file|ticket) (?:is|was|has been)(?: now| successfully)? (?:${CHANGED})\\b`,
    `^reminder (?:set|added|created)\\b`,
    '(?:我已经?|^(?:好的[，,！!] ?)?已经?|已经?[为帮给][你您])(?:[为帮给][你您])?(?:成功)?(?:设置|设好|添加|创建|保存|写入|删除|更新|发送|发布|安排)',
    '我会.{0,20}提醒[你您]',
  ].join('|'),
  'im',
);

/** Only decides whether a warning leads the answer. The receipt is there whatever the model says. */
function claimsAChange(answer: string): boolean {
  return CLAIM.test(answer);
}
