import { sql } from 'kysely';
import { z } from 'zod';
import type { StoredTodo } from '../../../servers/todos/contract/list.ts';
import { contextOf, summaryInput } from '../../adapters/cli/parse-summary.ts';
import { SetupError } from '../../lib/errors.ts';
import { wallClock } from '../../lib/time/due.ts';
import { buttonLabels } from '../sandbox/index.ts';
import { type Bot, startBot } from '../testing/bot.ts';
import type { Shown, Teammate } from '../testing/teammate.ts';
import { rowsOf } from './corpus.ts';
import { type Report, share } from './report.ts';

const NOW = '2026-03-04T10:15';
/** Cases run side by side, few enough that the clock stays within the scene's minute. */
const BATCH = 10;

const number = z.int().positive().optional();
/** Any of several values may be right. */
const words = z.union([z.string(), z.array(z.string()).min(1)]).optional();
const writeSchema = z.strictObject({
  add: words,
  done: number,
  delete: number,
  edit: number,
  title: words,
  due: words,
  priority: words,
  repeats: z.boolean().optional(),
  /** A piece of the RRULE. */
  rule: z.string().optional(),
});
const sceneSchema = z.strictObject({
  now: summaryInput.shape.now,
  open: z.array(z.strictObject({ title: z.string(), due: z.string().optional() })),
});
const caseSchema = z.strictObject({
  text: z.string(),
  thread: number,
  expect: z.union([z.enum(['none', 'answer']), z.array(writeSchema).min(1)]),
  mayAsk: z.boolean().optional(),
});
type Write = z.infer<typeof writeSchema>;
type Scene = z.infer<typeof sceneSchema>;
type Case = z.infer<typeof caseSchema>;

export interface Outcome {
  text: string;
  verdict: 'right' | 'asked' | 'wrong write' | 'missed';
  writes: Write[];
  answer: string;
}

async function todosOf({ db }: Bot, { id }: Teammate): Promise<StoredTodo[]> {
  const { rows } = await sql<{ todo: StoredTodo }>`
    select todo from todos where list = ${id} and status <> 'deleted' order by number`.execute(db);
  return rows.map(({ todo }) => todo);
}

/** Gives the receipt of the to-do in whose thread the case is said, which therefore needs a message of its own. */
async function addOpen(person: Teammate, { open }: Scene, thread = 0): Promise<Shown | undefined> {
  const lines = open.map(({ title, due }) => (due ? `${title}, due ${due.replace('T', ' ')}` : title));
  const groups = thread ? [lines.slice(0, thread - 1), lines.slice(thread - 1, thread), lines.slice(thread)] : [lines];
  const receipts: (Shown | undefined)[] = [];
  for (const group of groups) {
    const text = group.length > 1 ? group.map((line) => `- ${line}`).join('\n') : `todo: ${group[0]}`;
    receipts.push(group.length > 0 ? await person.says(text) : undefined);
  }
  return receipts[1];
}

function writesBetween(before: StoredTodo[], after: StoredTodo[]): Write[] {
  const gone = before.filter((old) => !after.some(({ number }) => number === old.number));
  const changed = after.flatMap((todo): Write[] => {
    const { number, title, priority, recurrence } = todo;
    const old = before.find((one) => one.number === number);
    const due = todo.due ? wallClock(todo.due, 'UTC').slice(0, 16) : undefined;
    if (!old) return [{ add: title, due, priority, repeats: recurrence !== null, rule: recurrence ?? undefined }];
    if (todo.status !== old.status) return [{ done: number }];
    return JSON.stringify(old) === JSON.stringify(todo) ? [] : [{ edit: number, title, due, priority }];
  });
  return [...gone.map(({ number }) => ({ delete: number })), ...changed];
}

/** A new to-do must have no date or repeat but those expected. Of an edit, only the fields named are compared. */
function fits({ rule, ...expected }: Write, actual: Write): boolean {
  const wanted = expected.add === undefined ? expected : { due: '', repeats: rule !== undefined, ...expected };
  const plain = (value: unknown): string => String(value).toLowerCase();
  const holds = ([key, values]: [string, unknown]): boolean =>
    [values]
      .flat()
      .some((value) => plain(value) === plain(actual[key as keyof Write] ?? (key === 'due' ? '' : undefined)));
  return Object.entries(wanted).every(holds) && (rule === undefined || (actual.rule ?? '').includes(rule));
}

async function play(bot: Bot, scene: Scene, { text, thread, expect, mayAsk }: Case): Promise<Outcome> {
  const person = bot.newPerson({ tz: 'UTC' });
  const receipt = await addOpen(person, scene, thread);
  const before = await todosOf(bot, person);
  const lost = scene.open.find(({ title }, index) => before[index]?.title !== title);
  if (lost) throw new SetupError(`The open to-do "${lost.title}" could not be added under that title.`);

  const [user, channel, threadTs] = [person.id, person.dm, receipt?.thread_ts ?? receipt?.ts];
  const [, command, rest = ''] = /^(\/todo|\/errand)\b ?(.*)/s.exec(text) ?? [];
  const answers = await person.answersTo(() =>
    command
      ? bot.slack.command({ user, channel, command, text: rest })
      : bot.slack.say({ user, channel, threadTs, text }),
  );
  const wanted = Array.isArray(expect) ? expect : [];
  for (const answer of wanted.some((write) => write.delete) ? answers : []) {
    const confirm = buttonLabels(answer).find((label) => /^(?:Delete|删除)$/.test(label));
    if (confirm) await person.clicks(answer, confirm);
  }

  const writes = writesBetween(before, await todosOf(bot, person));
  const { rows: lists } = await sql`
    select from tasks where person = ${user} and decision->>'workflow' = 'todo.list'`.execute(bot.db);
  const asks = writes.length === 0 && answers.some((answer) => buttonLabels(answer).length > 0);
  const isRight = expect === 'answer' ? lists.length > 0 : writes.length === wanted.length || (mayAsk && asks);
  const isWrong = writes.some((write) => !wanted.some((one) => fits(one, write)));
  const verdict = isWrong ? 'wrong write' : isRight ? 'right' : asks ? 'asked' : 'missed';
  return { text, verdict, writes, answer: answers.at(-1)?.shows ?? '' };
}

function batchesOf(rows: (Scene | Case)[]): { scene: Scene; cases: Case[] }[] {
  const batches: { scene: Scene; cases: Case[] }[] = [];
  for (const row of rows) {
    const last = batches.at(-1);
    if ('open' in row) batches.push({ scene: row, cases: [] });
    else if (last && last.cases.length < BATCH) last.cases.push(row);
    else batches.push({ scene: last?.scene ?? { open: [] }, cases: [row] });
  }
  return batches;
}

/** Says each case to a whole bot with no model, as a new person, and judges it by what becomes of their list. */
export async function evaluateWorkplace(file: string): Promise<Report & { faults: Outcome[] }> {
  const rows = await rowsOf([file], z.union([sceneSchema, caseSchema]));
  const bot = await startBot({ now: `${NOW}:00Z` });
  const outcomes: Outcome[] = [];
  try {
    for (const { scene, cases } of batchesOf(rows)) {
      bot.setTime(contextOf({ text: '', now: scene.now ?? NOW }).now.toISOString());
      outcomes.push(...(await Promise.all(cases.map((one) => play(bot, scene, one)))));
    }
  } finally {
    await bot.close();
  }
  const figures = [
    share('messages right', outcomes, ({ verdict }) => verdict === 'right', { atLeast: 80 }),
    share('asked instead', outcomes, ({ verdict }) => verdict === 'asked'),
    share('missed', outcomes, ({ verdict }) => verdict === 'missed'),
    share('wrong writes', outcomes, ({ verdict }) => verdict === 'wrong write', { atMost: 4 }),
  ];
  const faults = outcomes.filter(({ verdict }) => verdict !== 'right');
  return { met: figures.every(({ met }) => met), figures, faults };
}
