import { readFileSync } from 'node:fs';
import type { PortableTodo } from '../../../../servers/todos/contract/todo.ts';
import { describeImportNote, readTodoFile } from '../../../../src/features/todos/files/index.ts';
import type { ImportProblem } from '../../../../src/features/todos/wording/import-problems.en.ts';
import type { Language } from '../../../../src/lib/text/language.ts';
import type { ReadingContext } from '../../../../src/lib/time/reading.ts';

/** A Friday morning in Shanghai. */
export const CONTEXT: ReadingContext = { now: new Date('2026-12-25T02:00:00Z'), zone: 'Asia/Shanghai' };

export function todo(fields: Partial<PortableTodo> & { title: string }): PortableTodo {
  return {
    description: '',
    priority: 'medium',
    due: null,
    recurrence: null,
    tags: [],
    status: 'open',
    link: null,
    ...fields,
  };
}

export function fixture(name: string): Buffer {
  return readFileSync(new URL(`../../../fixtures/todo-files/${name}`, import.meta.url));
}

export async function todosOf(
  file: string | Uint8Array,
  context: Partial<ReadingContext> = {},
): Promise<PortableTodo[]> {
  const result = await readTodoFile(Buffer.from(file), { ...CONTEXT, ...context });
  if (!result.ok) throw new Error(`The file was refused: ${JSON.stringify(result.problems)}`);
  return result.todos;
}

export async function problemsOf(
  file: string | Uint8Array,
  context: Partial<ReadingContext> = {},
): Promise<ImportProblem[]> {
  const result = await readTodoFile(Buffer.from(file), { ...CONTEXT, ...context });
  if (result.ok) throw new Error(`The file was accepted: ${JSON.stringify(result.todos.slice(0, 5))}`);
  return result.problems;
}

/** What the preview says beside the to-dos. */
export async function notesOf(
  file: string | Uint8Array,
  context: Partial<ReadingContext> = {},
  language: Language = 'en',
): Promise<string[]> {
  const result = await readTodoFile(Buffer.from(file), { ...CONTEXT, ...context });
  if (!result.ok) throw new Error(`The file was refused: ${JSON.stringify(result.problems)}`);
  return result.notes.map((note) => describeImportNote(note, language));
}
