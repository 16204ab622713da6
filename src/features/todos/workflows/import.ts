import { notYetOnList } from '../../../../servers/todos/contract/already-there.ts';
import type { PortableTodo } from '../../../../servers/todos/contract/todo.ts';
import { defineWorkflow, type Part, Refusal, readingContext, type Upload, type Workflow } from '../../../index.ts';
import { inTurn } from '../../../lib/async/large-work.ts';
import { callTodos } from '../call.ts';
import { everyTodo } from '../portable.ts';
import { preview } from '../views/describe.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

const SHOWN_PROBLEMS = 10;
const SHOWN_TODOS = 10;
/** A smaller file is read without waiting for a turn. */
const SMALL_BYTES = 200_000;
/** Todoist fills these in by itself, so nothing of the person's is lost with them. */
const BOOKKEEPING = /^(?:IS_COLLAPSED|INDENT|AUTHOR|DATE_LANG|DEADLINE_LANG|DURATION_UNIT)$/;

interface States {
  read: { files?: Upload[] };
  /** `fresh` counts and samples those that the list lacks. A task saved by an earlier release has neither it nor `notes`. */
  create: {
    name: string;
    todos: PortableTodo[];
    ignoredColumns: string[];
    notes?: string[];
    fresh?: { count: number; first: PortableTodo[] };
  };
}

export const importFile: Workflow = defineWorkflow<States>({
  name: 'todo.import',
  version: 1,
  title: localized((t) => t.title.import),
  risk: 'write',
  tools: ['todos.list', 'todos.import'],
  start: 'read',
  states: {
    read: {
      label: localized((t) => t.step.read),
      repeatable: true,
      retry: { attempts: 3 },
      async run(task, { files: [file, another] = [] }) {
        const t = messages(task.language);
        if (!file || another) throw new Refusal(t.problem.needsFile);
        // Loaded on use, to keep start-up short.
        const { describeImportNote, describeImportProblem, MAX_IMPORT_BYTES, readTodoFile } = await import(
          '../files/index.ts'
        );
        const bytes = await task.chat.download(file, MAX_IMPORT_BYTES);
        if (!bytes) throw new Refusal(t.problem.fileTooLarge(file.name, Math.round(MAX_IMPORT_BYTES / 1e6)));
        const parse = (): ReturnType<typeof readTodoFile> => readTodoFile(bytes, readingContext(task));
        const read = await (bytes.length > SMALL_BYTES ? inTurn(bytes.length, parse) : parse());
        if (read.ok) {
          const isTodoist = read.ignoredColumns.includes('INDENT');
          const ignoredColumns = read.ignoredColumns.filter((name) => !(isTodoist && BOOKKEEPING.test(name)));
          const missing = await notYetOnList(read.todos, await everyTodo(task), task.person.zone);
          if (missing.length === 0) return { done: t.receipt.allThere(read.todos.length, file.name) };
          const notes = read.notes.map((note) => describeImportNote(note, task.language));
          const fresh = { count: missing.length, first: missing.slice(0, SHOWN_TODOS) };
          return { next: 'create', data: { name: file.name, todos: read.todos, ignoredColumns, notes, fresh } };
        }
        const lines = read.problems
          .slice(0, SHOWN_PROBLEMS)
          .map((problem) => `• ${describeImportProblem(problem, task.language)}`);
        const left = read.problems.length - lines.length;
        throw new Refusal(
          [t.problem.notImported(file.name), ...lines, ...(left > 0 ? [t.todo.more(String(left))] : [])].join('\n'),
        );
      },
    },
    create: {
      label: localized((t) => t.step.create),
      retry: { attempts: 3 },
      async run(task, { name, todos, ignoredColumns, notes = [], fresh = { count: todos.length, first: todos } }) {
        const t = messages(task.language);
        const text = t.question.import(fresh.count, name);
        const remarks = [
          ...(fresh.count < todos.length ? [t.receipt.alreadyThere(todos.length - fresh.count)] : []),
          ...notes,
          ...(ignoredColumns.length > 0 ? [t.receipt.ignoredColumns(ignoredColumns.join(', '))] : []),
        ];
        const parts: Part[] = [
          { kind: 'text', text },
          ...preview(task, fresh.first, fresh.count, SHOWN_TODOS),
          ...remarks.map((remark): Part => ({ kind: 'note', text: remark })),
        ];
        const options = { label: `${t.title.import}: ${name}`, approval: { view: { summary: text, parts } } };
        const change = await callTodos(task, 'import', { todos }, options);
        if (change.count === 0) return { done: t.receipt.allThere(todos.length, name) };
        return { done: receipt(task, null, t.receipt.imported(change.count), change) };
      },
    },
  },
});
