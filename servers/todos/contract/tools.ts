import { z } from 'zod';
import type { Risk } from '../../../src/core/types/tool.ts';
import { digestSchema, dueSchema, todoFields, todoSchema } from './list.ts';
import { PRIORITIES, TODO_STATUSES } from './todo.ts';

export const MAX_TODOS_PER_CALL = 10_000;
/** A change reports this many of the to-dos that it touched, and counts the rest. */
export const REPORTED_TODOS = 20;

const list = z.string().nullish().describe("A channel's id, for its shared list; the caller's own list by default");
const number = z.int().positive().max(2_000_000_000).describe('The short id of a to-do');
const numbers = z.array(number).min(1).max(MAX_TODOS_PER_CALL).describe('Short ids');
const changes = z.object(todoFields).partial();
const newTodo = changes.extend({
  title: todoFields.title,
  status: z.enum(TODO_STATUSES).optional().describe('`open` by default'),
});
const newTodos = z.array(newTodo).min(1).max(MAX_TODOS_PER_CALL).describe('The to-dos to add');
const moment = z.iso.datetime({ offset: true });
const importedTodo = newTodo.extend({
  paused: z.boolean().optional().describe('Of a repeating to-do'),
  snoozedUntil: moment.nullish().describe('When its next reminder comes'),
  completedAt: moment.nullish().describe('When it was finished, if that is known'),
});

const changeSchema = z.object({
  todos: z.array(todoSchema).describe(`The first ${REPORTED_TODOS} to-dos touched, as they now are`),
  count: z.int().describe('How many were touched'),
  change: z.string().nullable().describe('Give this to `undo`; null when there is nothing to reverse'),
});

const filterSchema = z.object({
  status: z.enum(TODO_STATUSES).optional().describe('`open` by default'),
  numbers: numbers.optional().describe('Only these, whatever their status'),
  overdue: z.boolean().optional().describe('Only those past their deadline, or with false only the others'),
  dated: z.boolean().optional().describe('Only those with a due date, or with false only those without'),
  dueFrom: z.iso.date().optional().describe('First local day'),
  dueTo: z.iso.date().optional().describe('Last local day'),
  doneFrom: z.iso.date().optional().describe('Completed on or after this local day'),
  doneTo: z.iso.date().optional().describe('Completed on or before this local day'),
  priority: z.enum(PRIORITIES).optional().describe('Only this priority'),
  tag: z.string().optional().describe('Only with this tag'),
  words: z.string().optional().describe('Every one of these words is in the title'),
  anyWord: z.array(z.string()).optional().describe('At least one of these is in the title'),
  paused: z.boolean().optional().describe('Only paused series, or with false only the others'),
});

const settingsSchema = z.object({ digest: digestSchema, zone: z.string(), nextDigest: z.string().nullable() });

function write<Input extends z.ZodRawShape>(description: string, input: Input, risk: Risk = 'write') {
  return { description, risk, input: z.object({ list, ...input }), output: changeSchema };
}

/** The contract of the `todos` server, shared with the workflows that call it. */
export const TODO_TOOLS = {
  list: {
    description: 'List to-dos: open ones by deadline and priority, finished ones latest first.',
    risk: 'read' as Risk,
    input: z.object({
      list,
      filter: filterSchema.default({}).describe('Which to-dos'),
      offset: z.int().min(0).default(0).describe('How many to pass over'),
      limit: z.int().min(1).max(MAX_TODOS_PER_CALL).default(20).describe('How many to return'),
      countUpTo: z.int().min(1).default(1000).describe('Where counting stops'),
    }),
    output: z.object({
      todos: z.array(todoSchema),
      total: z.int().describe('How many match, as far as was counted'),
      uncounted: z.boolean().describe('More than `total` match'),
    }),
  },
  add: write('Add to-dos and set their reminders.', {
    todos: newTodos,
    offer: z.uuid().optional().describe('Set by Errand when an offer is accepted. Leave it out'),
  }),
  import: write('Add the to-dos of a file, but for those that are on the list already.', {
    todos: z.array(importedTodo).min(1).max(MAX_TODOS_PER_CALL).describe('The to-dos of the file'),
  }),
  edit: write('Change to-dos.', {
    edits: z.array(changes.extend({ number })).min(1).max(MAX_TODOS_PER_CALL).describe('The new values of each'),
    scope: z.enum(['one', 'all']).default('all').describe('Of a repeating to-do: this occurrence, or the series'),
  }),
  complete: write('Mark to-dos as done. A repeating one moves to its next occurrence.', { numbers }),
  skip: write('Move repeating to-dos to their next occurrence without completing this one.', { numbers }),
  snooze: write('Remind again later. The deadline stays.', { numbers, until: dueSchema }),
  pause: write('Pause or resume repeating to-dos.', { numbers, paused: z.boolean().describe('False resumes') }),
  catch_up: write('Collapse the missed occurrences of a repeating to-do into the latest.', { number }),
  archive: write('Archive every finished to-do.', {}),
  delete: write(
    'Delete to-dos.',
    { numbers, confirm: z.boolean().optional().describe('Must be true: the person has confirmed this deletion') },
    'destructive',
  ),
  undo: write('Reverse a change, unless its to-dos have changed since.', {
    change: z.string().optional().describe("The change to reverse; the caller's latest by default"),
  }),
  settings: {
    description: "Read a list's digest settings.",
    risk: 'read' as Risk,
    input: z.object({ list }),
    output: settingsSchema,
  },
  configure: {
    description: "Change a list's digest settings, and move a personal list to the caller's zone.",
    risk: 'write' as Risk,
    input: z.object({ list, digest: digestSchema.partial().default({}).describe('The settings to change') }),
    output: settingsSchema,
  },
};

export type TodoToolName = keyof typeof TODO_TOOLS;
export type TodoInput<Name extends TodoToolName> = z.input<(typeof TODO_TOOLS)[Name]['input']>;
export type TodoArguments<Name extends TodoToolName> = z.output<(typeof TODO_TOOLS)[Name]['input']>;
export type TodoOutput<Name extends TodoToolName> = z.output<(typeof TODO_TOOLS)[Name]['output']>;
export type TodoChange = z.infer<typeof changeSchema>;
export type TodoQuery = z.infer<typeof filterSchema>;
export type NewTodo = z.infer<typeof newTodo>;
export type TodoEdit = TodoArguments<'edit'>['edits'][number];

/** Why the server refused a call. Nothing was changed. */
export const TODO_PROBLEMS = [
  'not_found',
  'not_open',
  'not_repeating',
  'not_confirmed',
  'not_a_member',
  'bad_recurrence',
  'bad_assignee',
  'past',
  'nothing_to_undo',
  'changed_since',
] as const;
export type TodoProblem = (typeof TODO_PROBLEMS)[number];
