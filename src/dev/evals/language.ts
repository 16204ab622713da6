import { contextOf, type Summary, type SummaryInput, summarise } from '../../adapters/cli/parse-summary.ts';
import { readMessage } from '../../features/todos/language/index.ts';
import type { Corpus, DateRow, IntentRow } from './corpus.ts';
import { type Figure, figure, type Report, share } from './report.ts';

const WRITES: Summary['intent'][] = [
  'todo.add',
  'todo.done',
  'todo.delete',
  'todo.edit',
  'todo.snooze',
  'todo.skip',
  'todo.pause',
  'todo.resume',
  'todo.archive',
];

/** "Book a table for Friday" is a fair to-do, whatever its label. Kept apart from the rules' own idea of a question. */
const QUESTION =
  /^(?:wh(?:at|en|ere|ich|o|y)|how|is|are|am|was|were|do|does|did|will|would|should|can|could)\b|[?？吗呢]\s*$|什么|怎|多少|哪/i;

/** A date must match the day, and a time the minute. No answer is neither right nor wrong: Errand asks. */
function judgeDate(row: DateRow & Summary): 'right' | 'wrong' | 'unanswered' {
  const { due } = row;
  if (due === null) return 'unanswered';
  const matches = (accepted: string): boolean => due.startsWith(accepted.slice(0, 16));
  return row.accept.some(matches) ? 'right' : 'wrong';
}

function labelOf({ intent }: Summary): IntentRow['label'] {
  if (intent === 'todo.list') return 'todo_read';
  return WRITES.includes(intent) ? 'todo_write' : 'other';
}

async function readAll<Row extends SummaryInput>(rows: Row[]): Promise<(Row & Summary)[]> {
  const read: (Row & Summary)[] = [];
  for (const row of rows) read.push({ ...row, ...(await summarise(row.text, contextOf(row))) });
  return read;
}

export async function accuracyFigures(corpus: Corpus): Promise<Figure[]> {
  const [dates, repeats, intents] = [
    await readAll(corpus.dates),
    await readAll(corpus.repeats),
    await readAll(corpus.intents),
  ];
  const verdicts = dates.filter(({ accept }) => accept.length > 0).map(judgeDate);
  const undated = dates.filter(({ accept }) => accept.length === 0);
  const todos = intents.filter(({ label }) => label !== 'other');
  const others = intents.filter(({ label }) => label === 'other');
  const questions = others.filter(({ text }) => QUESTION.test(text));
  const writes = (row: Summary): boolean => labelOf(row) === 'todo_write';
  return [
    share('dates right', verdicts, (verdict) => verdict === 'right', { atLeast: 90 }),
    share('dates wrong', verdicts, (verdict) => verdict === 'wrong', { atMost: 3 }),
    share('no date found where there is none', undated, (row) => row.due === null, { atLeast: 95 }),
    share('repeats found', repeats, (row) => row.recurrence !== null),
    share('to-do requests recognised', todos, (row) => labelOf(row) === row.label, { atLeast: 88 }),
    share('other questions taken as a write', questions, writes, { atMost: 2 }),
    share('other messages taken as a write', others, writes),
    share('other messages taken as a read', others, (row) => labelOf(row) === 'todo_read'),
  ];
}

/** Measured after the accuracy pass, which has compiled the patterns, as a running bot has. */
function timePerMessage({ dates, repeats, intents }: Corpus): Figure {
  const messages = [...dates, ...repeats, ...intents].map((row) => ({ text: row.text, context: contextOf(row) }));
  const started = performance.now();
  for (const { text, context } of messages) readMessage(text, context);
  const value = (performance.now() - started) / messages.length;
  return figure({ name: 'time per message', value, unit: 'ms', rows: messages.length, target: { atMost: 2 } });
}

export async function evaluateLanguage(corpus: Corpus): Promise<Report> {
  const figures = [...(await accuracyFigures(corpus)), timePerMessage(corpus)];
  return { met: figures.every(({ met }) => met), figures };
}
