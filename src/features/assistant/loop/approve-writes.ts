import { isDeepStrictEqual } from 'node:util';
import {
  type Answer,
  approvalRuleFor,
  asApproved,
  type Field,
  NotApproved,
  needsApproval,
  type Part,
  type PlanApproval,
  type PlannedCall,
  ruleFor,
  type StepContext,
  shorten,
  type ToolCall,
} from '../../../index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { hideSecrets } from '../../../lib/text/secrets.ts';
import { messages } from '../wording.ts';
import type { Conversation, PendingCall, Running } from './job.ts';
import { leaveGone, leaveUnmade, meant, turnDown } from './make-calls.ts';
import { contentBefore, type ShownWrite, showWrite } from './show-write.ts';

/** Slack's limit for one group of checkboxes. */
const OPTIONS_IN_A_GROUP = 10;
const MAX_OPTION_LENGTH = 75;

export function awaitsApproval(run: Running, work: Conversation, pending: PendingCall): boolean {
  const call = meant(run, work, pending);
  if (!call || pending.approved) return false;
  return (
    needsApproval(call.known, run.agents.toolRules(), call.args) ||
    (call.known.risk !== 'read' && run.task.hasReadOutside())
  );
}

/** One approval for all the turn's writes that the same people decide. What is turned down goes back to the model. */
export async function approveWrites(run: Running): Promise<undefined> {
  const { agents, task, job } = run;
  const { work } = job;
  if (!work) return;
  const gone = work.pending.find((asked) => asked.tool && !meant(run, work, asked));
  if (gone) return leaveGone(run, work, gone, work.pending.slice(work.pending.indexOf(gone) + 1));
  const rules = agents.toolRules();
  const waiting = work.pending.flatMap((asked) => {
    const call = awaitsApproval(run, work, asked) && meant(run, work, asked);
    return call ? { asked, call, rule: approvalRuleFor(call, rules) } : [];
  });
  const { rule } = waiting[0] ?? {};
  const batch = waiting.filter((other) => isDeepStrictEqual(other.rule, rule));
  if (batch.length === 0 || !(await lookAtFiles(run, work, batch))) return;

  const shown: (ShownWrite & { planned: PlannedCall })[] = [];
  for (const [index, { call }] of batch.entries()) {
    const write = await showWrite(run, call);
    const ids = write.rows.map((_row, place) => `${index}.${place}`);
    // `repeated` is for a person's Retry. A model that makes the call again is asked again.
    shown.push({
      ...write,
      planned: { tool: call.tool, args: call.args, repeated: true, parts: { ids, list: write.list } },
    });
  }
  const expiries = batch.flatMap(({ call }) => ruleFor(call.tool, rules).expiryMinutes ?? []);

  let answer: Answer;
  try {
    answer = await task.approve({
      ...question(task, shown, (rule?.count ?? 1) === 1),
      calls: shown.map(({ planned }) => planned),
      danger: batch.some(({ call }) => call.known.risk === 'destructive'),
      rule,
      expiryMinutes: expiries.length > 0 ? Math.min(...expiries) : undefined,
    });
  } catch (error) {
    if (!(error instanceof NotApproved) || error.reason === 'expired') throw error;
    return turnDown(
      run,
      work,
      batch.map(({ asked }) => asked),
      error,
    );
  }

  const ticked = answer.values && Object.values(answer.values).flat();
  for (const [index, { planned, rows, basis }] of shown.entries()) {
    const asked = batch[index]?.asked as PendingCall;
    const kept = asApproved(planned, answer);
    if (kept && asked.basis && asked.basis !== basis) {
      leaveUnmade(
        run,
        work,
        [asked],
        'outdated',
        'It was not made: the file has changed since. Read it again, and redo your change.',
      );
      continue;
    }
    if (!kept) {
      leaveUnmade(run, work, [asked], 'declined', 'The person left it out, so it was not made.');
      continue;
    }
    const leftOut = rows
      .filter((_row, place) => ticked && !ticked.includes(`${index}.${place}`))
      .map(({ name }) => name);
    for (const name of leftOut) job.notMade = { ...job.notMade, [name]: name };
    Object.assign(asked, { tool: kept.tool, input: kept.args, approved: { leftOut } });
  }
}

/** Notes what each file holds. False if that is new, and so has to be committed before anybody is asked. */
async function lookAtFiles(
  run: Running,
  work: Conversation,
  batch: { asked: PendingCall; call: ToolCall }[],
): Promise<boolean> {
  let isKnown = true;
  for (const { asked, call } of batch.filter(({ asked }) => !asked.basis)) {
    const before = await contentBefore(run, call);
    if (before === null) continue;
    isKnown = false;
    asked.basis = fingerprint(before);
    if (call.tool !== 'files.write' || before === call.args.content) continue;
    const why = `None of these writes was made, because ${call.args.path} exists. Use files.overwrite to change it, and send them all again.`;
    leaveUnmade(
      run,
      work,
      batch.map((other) => other.asked),
      'not_made',
      why,
    );
    break;
  }
  return isKnown;
}

function question(
  { language }: StepContext,
  shown: (ShownWrite & { planned: PlannedCall })[],
  mayChoose: boolean,
): Pick<PlanApproval, 'view' | 'others'> {
  const { agents, button } = messages(language);
  const t = agents.writes;
  const rows = shown.flatMap(({ rows, planned }) =>
    rows.map((row, place) => ({ ...row, value: planned.parts?.ids[place] ?? '' })),
  );
  const heading = t.heading(rows.length);
  const parts: Part[] = [
    { kind: 'text', text: heading, strong: true },
    ...shown.flatMap(({ title, rows }): Part[] => [
      { kind: 'text', text: title, strong: true },
      ...rows.flatMap((row) => row.parts),
    ]),
    { kind: 'note', text: t.hint },
  ];
  const view = { summary: `${heading} ${shorten(rows.map(({ name }) => name).join('; '), 200)}`, parts };
  if (rows.length === 1 || !mayChoose) return { view };
  const groups = Map.groupBy(rows, (_row, index) => Math.floor(index / OPTIONS_IN_A_GROUP));
  const fields = [...groups].map(([place, group]): Field => {
    const options = group.map(({ value, name }) => ({ value, label: shorten(hideSecrets(name), MAX_OPTION_LENGTH) }));
    return {
      kind: 'checkboxes',
      name: `changes${place > 0 ? place + 1 : ''}`,
      label: t.ticked,
      optional: true,
      options,
      value: options.map(({ value }) => value),
    };
  });
  const form = { title: t.choose, submit: button.approve, close: button.back, fields };
  return { view, others: [{ value: 'some', label: t.choose, form, approvesSome: true }] };
}
