import {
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
import { escapeSlackText } from '../../lib/text/slack-wire.ts';
import { receiptOfTodoWrite, receiptOfTodoWrites } from '../todos/agent-calls.ts';
import { offerAsTodo } from '../todos/routing/match.ts';
import { AGENT_WORKFLOW } from './assignment.ts';
import { resultsOf } from './loop/findings.ts';
import type { Conversation, Job, Running } from './loop/job.ts';
import { labelOf, meant } from './loop/make-calls.ts';
import { replayOf, writesOf } from './ready-plan.ts';
import { messages } from './wording.ts';

const MAX_SUMMARY_LENGTH = 200;
/** The rest is behind the call's Details button. */
const MAX_RESULT_LENGTH = 2500;

/** The model's words are only ever the answer. What changed is read from the effect ledger. */
export async function answerWithReceipt(run: Running): Promise<Result> {
  const { agents, task, job } = run;
  const { db, host } = agents;
  const t = messages(task.language);
  const { receipt } = t.agents;
  const { answer, assignment, failing } = job;
  // A read is in the ledger if it needed an approval.
  const { reads = [], effects = [] } = Object.groupBy(task.effects(), ({ tool }) =>
    host.known(tool)?.risk === 'read' ? 'reads' : 'effects',
  );
  const guarded = reads.map(({ tool }) => tool).filter((tool) => !host.known(tool)?.repeatable);
  const unvouched = [...new Set([...task.unvouchedTools(), ...guarded])];
  const inOwnReceipt = (effect: Effect): boolean =>
    endsWithTodoReceipt(run) && receiptOfTodoWrite(task, effect) !== null;
  const made = effects.filter((effect) => isMade(effect) && !inOwnReceipt(effect));
  const untouched = !effects.some(mayHaveChanged);
  const unfounded = untouched && answer !== null && claimsAChange(answer.text);
  const left = [...notDone(host, job, effects), ...Object.values(job.notMade ?? {})];
  // A plain answer needs no receipt. One to what the rules would have taken for a to-do does.
  const mayBeChore = assignment.byRule?.workflow === 'todo.add';
  const isPlain =
    !unfounded &&
    !mayBeChore &&
    left.length + failing.length === 0 &&
    !job.findings.some((finding) => 'callId' in finding);
  const ledger = [
    untouched && !isPlain && noWrites(unvouched, t),
    listed(
      receipt.changed,
      made.map(({ label, status }) => (status === 'assumed' ? receipt.assumed(label) : label)),
    ),
    ...uncertainWrites(effects, t),
    listed(t.task.notDone, left),
  ].flatMap((text) => text || []);
  const isAside = untouched && !unfounded && !mayBeChore && left.length === 0;
  const notes = [answer?.cutOff && receipt.cutOff, failing.length > 0 && receipt.failedCalls(failing.join(', '))];
  const parts: Part[] = [
    ...(unfounded ? [{ kind: 'text', text: receipt.unfounded, strong: true } as const] : []),
    ...(answer ? [answerPart(answer)] : await resultParts(db, task.id, job)),
    ...notes.flatMap((text): Part[] => (text ? [{ kind: 'note', text }] : [])),
    ...(isAside || ledger.length === 0 ? [] : [{ kind: 'divider' } as const]),
    ...ledger.map((text): Part => ({ kind: isAside ? 'note' : 'text', text })),
    ...(untouched && (unfounded || mayBeChore)
      ? offerAsTodo(task.language, escapeSlackText(assignment.text), { askedIn: task.id })
      : []),
  ];
  const summary = summaryOf(unfounded ? '' : (answer?.text ?? ''), ledger);
  return {
    view: { summary, parts },
    output: answer?.value,
    replay: { workflow: AGENT_WORKFLOW, input: replayOf(run) },
  };
}

/** A program reads one result, which must then hold the answer. */
export function endsWithTodoReceipt({ task, job }: Running): boolean {
  return (
    job.answer !== null &&
    task.origin.via !== 'api' &&
    task.effects().some((effect) => receiptOfTodoWrite(task, effect))
  );
}

/** The usual receipt of its changes to to-dos, if its answer has been given already. */
export async function closingReceipt(run: Running): Promise<Result> {
  const whole = await answerWithReceipt(run);
  return { ...whole, ...(endsWithTodoReceipt(run) && receiptOfTodoWrites(run.task)) };
}

export function markdownView(text: string): View {
  return { summary: summaryOf(text, []), parts: [{ kind: 'markdown', text }] };
}

/** What the model made of a call that failed. It may claim success, so a warning comes first. The failure itself follows. */
export function accountOfFailure(task: StepContext, { failed = [], answer }: Job): View {
  const tools = [...new Set(failed.map(({ tool }) => tool))].join(', ');
  const summary = messages(task.language).agents.receipt.afterFailure(tools);
  return { summary, parts: [{ kind: 'note', text: summary }, ...(answer ? [answerPart(answer)] : [])] };
}

/** The writes that would be left undone if the task stopped now. */
export function unmadeWrites(run: Running): string[] {
  const { work, steps, index, notMade = {} } = run.job;
  const pendingIn = (conversation: Conversation | null | undefined): string[] => {
    if (!conversation) return [];
    const calls = conversation.pending.flatMap((asked) => meant(run, conversation, asked) ?? []);
    return [
      ...calls.filter(({ known }) => known.risk !== 'read').map(labelOf),
      ...pendingIn(conversation.caller?.work),
    ];
  };
  const planned = steps
    .slice(work ? index + 1 : index)
    .filter((step) => writesOf(run.agents.host, step).length > 0)
    .map(({ call, title }) => (call ? labelOf(call) : title));
  const lined = [...pendingIn(work), ...planned];
  // A write that was skipped once may have been asked for again.
  return [...Object.values(notMade).filter((label) => !lined.includes(label)), ...lined];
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
    if ('file' in finding) return [];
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
        .slice(0, 10 * MAX_SUMMARY_LENGTH)
        .replace(/\[([^\][]*)\]\([^\s)]*\)/g, '$1')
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
