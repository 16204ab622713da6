import type { PortableTodo, TodoStatus } from '../../../../servers/todos/contract/todo.ts';
import type { ImportCell } from '../wording/import-problems.en.ts';
import { isTicked, lookUp, type Vocabulary, wordOf } from './cells.ts';
import type { Notes } from './notes.ts';
import { Unreadable } from './problems.ts';
import type { Row } from './row.ts';
import type { ScheduleReader } from './schedule.ts';
import type { Table } from './table.ts';

/** Closed, and not by being done. */
const GIVEN_UP =
  /^(cancell?ed|abandoned|dropped|rejected|declined|discarded|obsolete|duplicate|invalid|notplanned|can(not|['’]?t)reproduce|won['’]?t(do|fix)|已?取消|已?放弃|已拒绝|不做|不予处理)$/;
const WORDS: Vocabulary<TodoStatus> = [
  [
    'open',
    /^(open|todo|new|pending|active|notstarted|started|inprogress|doing|waiting(onsomeoneelse)?|blocked|onhold|paused|deferred|backlog|incomplete|notdone|needsaction|overdue|no?|f|false|0|☐|未完成|待办|待辦|未开始|未開始|进行中|進行中|待处理|处理中|已逾期|已?暂停|已推迟|否)$/,
  ],
  ['done', /^(done|completed?|finished|closed|resolved|y|yes|t|true|1|[x✓✔✅☑√]|已?完成|已结束|已关闭|是)$/u],
  ['archived', /^(archived?|已?归档|已?歸檔|已?封存)$/],
  ['archived', GIVEN_UP],
];
/** Its legend has called 2 "Archived" and "Completed". Either is a finished task, and -1 one that was given up. */
const TICKTICK: Partial<Record<number, TodoStatus>> = { 0: 'open', 1: 'done', 2: 'done', [-1]: 'archived' };
const DATE = /\d[-/.年]\d+[-/.月]\d/;

type Progress = Pick<PortableTodo, 'status' | 'completedAt'>;

/** Apps say that a task is finished by a status, a tick, a date, a percentage or the list that it is in. */
export function statusReader({ app, rows }: Table, dates: ScheduleReader, notes: Notes): (row: Row) => Progress {
  const percentOf = (row: Row): number => Number.parseFloat(row.text('percent').value.replace(',', '.'));
  const isFraction = !rows.some((row) => percentOf(row) > 1 || row.text('percent').value.endsWith('%'));

  function stated(cell: ImportCell | null): TodoStatus {
    if (!cell) return 'open';
    const status = statusOf(cell.value);
    if (!status) notes.add('unknown_status', cell);
    else if (/^\d$/.test(wordOf(cell.value))) notes.add('scale', cell, status);
    return status ?? 'open';
  }

  function ticked(cell: ImportCell | null, row: Row): TodoStatus {
    if (!cell) return 'open';
    const status = DATE.test(cell.value) || dates.momentIn(cell, row) ? 'done' : statusOf(cell.value);
    if (!status) throw new Unreadable({ kind: 'bad_status', ...cell });
    return status;
  }

  function inFinishedList(list: ImportCell): TodoStatus {
    if (
      app !== 'trello' ||
      !/^(done|completed?|finished|已?完成)$/.test(list.value.toLowerCase().replace(/\P{L}/gu, ''))
    )
      return 'open';
    notes.add('finished_list', list);
    return 'done';
  }

  function progress(row: Row): TodoStatus {
    const percent = percentOf(row);
    // Planner gives it in words.
    if (Number.isNaN(percent)) return stated(row.filled('percent'));
    return percent === (isFraction ? 1 : 100) ? 'done' : 'open';
  }

  function isGivenUp(row: Row): boolean {
    const cancelled = row.filled('cancelled');
    return (
      (app === 'ticktick' && Number.parseFloat(row.text('status').value) === -1) ||
      (cancelled !== null && (DATE.test(cancelled.value) || isTicked(cancelled) || !!dates.momentIn(cancelled, row))) ||
      (['status', 'resolution', 'done', 'percent'] as const).some((field) =>
        lookUp([[true, GIVEN_UP]], row.text(field).value),
      )
    );
  }

  function statusIn(row: Row): TodoStatus {
    // A repeating task keeps the time at which it was last completed, and is open all the same.
    const coded = app === 'ticktick' && TICKTICK[Number.parseFloat(row.text('status').value)];
    if (coded) return coded;
    const archived = row.filled('archived');
    if (archived && (DATE.test(archived.value) || isTicked(archived))) return 'archived';
    const signs = [
      () => ticked(row.filled('done'), row),
      () => ticked(row.filled('completedAt'), row),
      () => progress(row),
      () => inFinishedList(row.text('list')),
    ];
    if ((statusOf(row.text('status').value) ?? 'open') === 'open') {
      for (const sign of signs) {
        const status = sign();
        if (status !== 'open') return status;
      }
    }
    return stated(row.filled('status'));
  }

  return (row) => {
    // Its date is when it was closed, and would count it as work done.
    if (isGivenUp(row)) return { status: 'archived' };
    const status = statusIn(row);
    const cell = row.filled('completedAt') ?? row.filled('done');
    if (status === 'open' || !cell || statusOf(cell.value)) return { status };
    const completedAt = dates.momentIn(cell, row);
    if (!completedAt) notes.add('not_kept', cell);
    return completedAt ? { status, completedAt } : { status };
  };
}

export function isPaused(row: Row): boolean {
  return isTicked(row.filled('paused')) || /^(paused|已?暂停)$/i.test(row.text('status').value);
}

function statusOf(text: string): TodoStatus | undefined {
  // A word's hyphens do not count, but -1 is not 1.
  return /^-\d/.test(text) ? undefined : lookUp(WORDS, text);
}
