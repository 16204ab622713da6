import type { Priority, TodoStatus } from '../../../../servers/todos/contract/todo.ts';
import type { ImportCell } from '../wording/import-problems.en.ts';
import { Unreadable } from './problems.ts';

type Vocabulary<Value> = [value: Value, words: RegExp][];

const PRIORITY_WORDS: Vocabulary<Priority> = [
  ['high', /^(h|high|highest|urgent|critical|important|p0|p?1|高|最高|较高|紧急|緊急|重要)$/],
  ['medium', /^(m|med|medium|normal|no|p?2|中|中等|普通|一般|正常)$/],
  ['low', /^(l|low|lowest|minor|p?[34]|低|最低|较低)$/],
];

/** Todoist gives p4 to a task with no priority, so p4 is Errand's default and not `low`. */
const TODOIST_PRIORITY_WORDS: Vocabulary<Priority> = [['high', /^p?[12]$/], ['medium', /^p?[34]$/], ...PRIORITY_WORDS];

const STATUS_WORDS: Vocabulary<TodoStatus> = [
  [
    'open',
    /^(open|todo|new|pending|active|notstarted|started|inprogress|doing|waiting|blocked|onhold|deferred|backlog|incomplete|notdone|needsaction|overdue|no?|f|false|0|☐|未完成|待办|待辦|未开始|未開始|进行中|進行中|待处理|处理中|已逾期|否)$/,
  ],
  ['done', /^(done|completed?|finished|closed|resolved|y|yes|t|true|1|[x✓✔✅☑√]|已?完成|已结束|已关闭|是)$/u],
  ['archived', /^(archived?|cancell?ed|已?归档|已?歸檔|已?封存|已?取消)$/],
];

function lookUp<Value>(vocabulary: Vocabulary<Value>, text: string): Value | undefined {
  const word = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_!-]|\uFE0F|priority|优先级|[.,]0+$|[.。]$/g, '');
  return vocabulary.find(([, words]) => words.test(word))?.[0];
}

export function readPriority(cell: ImportCell | null, isTodoist: boolean): Priority {
  if (!cell) return 'medium';
  const priority = lookUp(isTodoist ? TODOIST_PRIORITY_WORDS : PRIORITY_WORDS, cell.value);
  if (!priority) throw new Unreadable({ kind: 'bad_priority', ...cell });
  return priority;
}

/** `done` is a column of ticks, or of the dates on which each was finished. */
export function readStatus(status: ImportCell | null, done: ImportCell | null): TodoStatus {
  const stated = status ? statusOf(status) : 'open';
  if (stated !== 'open' || !done) return stated;
  return /\d[-/.年]\d+[-/.月]\d/.test(done.value) ? 'done' : statusOf(done);
}

function statusOf(cell: ImportCell): TodoStatus {
  const status = lookUp(STATUS_WORDS, cell.value);
  if (!status) throw new Unreadable({ kind: 'bad_status', ...cell });
  return status;
}

/** Errand's tags are single words in lower case. */
export function toTag(name: string): string {
  return name
    .normalize('NFKC')
    .trim()
    .replace(/^[#@]+/, '')
    .toLowerCase()
    .replace(/\s+/g, '-');
}

export function splitTags(text: string): string[] {
  return text.split(/[,;|，；、\n]|\s(?=[#@])/);
}

export function readLink(cell: ImportCell | null): string | null {
  if (!cell) return null;
  const link = /^www\./i.test(cell.value) ? `https://${cell.value}` : cell.value;
  if (/^https?:\/\/[^\s<>]+$/i.test(link) && URL.canParse(link)) return link;
  throw new Unreadable({ kind: 'bad_link', ...cell });
}

export function withinLimit(cell: ImportCell, limit: number): string {
  if (cell.value.length > limit) throw new Unreadable({ kind: 'too_long', ...cell, limit });
  return cell.value;
}
