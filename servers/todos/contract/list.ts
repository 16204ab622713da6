import type { Generated } from 'kysely';
import { z } from 'zod';
import { MAX_DESCRIPTION_LENGTH, MAX_LEAD_MINUTES, MAX_TITLE_LENGTH, PRIORITIES, TODO_STATUSES } from './todo.ts';

export const dueSchema = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })])
  .describe('A day (2026-12-26) or a moment with its offset (2026-12-26T10:00:00+08:00)');

/** What a person says about a to-do. */
export const todoFields = {
  title: z.string().trim().min(1).max(MAX_TITLE_LENGTH).describe('What is to be done'),
  description: z.string().max(MAX_DESCRIPTION_LENGTH).describe('Further notes'),
  priority: z.enum(PRIORITIES).describe('How much it matters'),
  due: dueSchema.nullable(),
  recurrence: z.string().nullable().describe('An RRULE without its prefix; `due` is the current occurrence'),
  remindAtDue: z.boolean().describe('Remind at the due time itself, not ahead of it'),
  // Older rows lack it.
  remindBefore: z
    .int()
    .min(0)
    .max(MAX_LEAD_MINUTES)
    .nullish()
    .describe('Remind this many minutes ahead; null for the usual'),
  tags: z.array(z.string().min(1)).describe('Tags, without the #'),
  link: z.string().nullable().describe('The message or page that it is about'),
  notify: z.array(z.string()).describe("On a channel's list, whom its reminder mentions"),
  alsoArchive: z.boolean().describe('Archive the finished to-dos at each occurrence'),
  assignee: z.string().nullish().describe("On a channel's list, the member id of whoever is to do it"),
};

/** Who asked for a to-do, and in what words. */
const askedSchema = z.object({ id: z.string(), by: z.string(), title: z.string() });
export type Asked = z.infer<typeof askedSchema>;

export const todoSchema = z.object({
  ...todoFields,
  number: z.int().describe('Its short id on its list'),
  status: z.enum([...TODO_STATUSES, 'deleted']),
  /** The wall-clock start that `recurrence` counts from. */
  seriesStart: z.string().nullable(),
  paused: z.boolean(),
  /** The number of the series that this was an occurrence of. */
  fromSeries: z.int().optional(),
  /** It is `deleted` because its only remaining occurrence was skipped. */
  skipped: z.boolean().optional(),
  remindAt: z.string().nullable().describe('When the reminder for `due` comes, if there is one'),
  snoozedUntil: z.string().nullable(),
  author: z.string(),
  asked: askedSchema.optional(),
  /** On a channel's list, who made the latest change. */
  changedBy: z.string().optional(),
  createdAt: z.string(),
  completedAt: z.string().nullable(),
  /** Rises with each change by a person, so that Undo can tell whether it would erase a later one. */
  revision: z.int(),
});
export type StoredTodo = z.infer<typeof todoSchema>;

export const digestSchema = z.object({
  enabled: z.boolean().describe('Whether the digest is sent'),
  time: z
    .string()
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/)
    .describe('Local time of day, HH:mm'),
  days: z.array(z.int().min(1).max(7)).min(1).describe('Days of the week; 1 is Monday'),
  pausedUntil: z.iso.date().nullable().describe('The day on which it starts again'),
});
export type DigestSettings = z.infer<typeof digestSchema>;

/** Each to-do that a change touched: as it was (null if the change made it), and the revision that the change left. */
export type Reversal = { number: number; before: StoredTodo | null; revision: number }[];

export interface TodoListsTable {
  workspace: string;
  list: string;
  zone: string;
  lastNumber: Generated<number>;
  revision: Generated<number>;
  digest: DigestSettings | null;
}

export interface TodosTable {
  workspace: string;
  list: string;
  number: number;
  status: StoredTodo['status'];
  deadline: Date | null;
  rank: number;
  completedAt: Date | null;
  title: string;
  search: string;
  todo: StoredTodo;
}

export interface TodoChangesTable {
  id: string;
  workspace: string;
  list: string;
  revision: number;
  person: string;
  tool: string;
  result: Record<string, unknown>;
  reversal: Reversal | null;
  undone: Generated<boolean>;
  createdAt: Date;
}

declare module '../../../src/core/database/schema.ts' {
  interface Schema {
    todoLists: TodoListsTable;
    todos: TodosTable;
    todoChanges: TodoChangesTable;
  }
}
