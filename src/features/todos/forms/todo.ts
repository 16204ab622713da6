import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { MAX_TITLE_LENGTH, PRIORITIES } from '../../../../servers/todos/contract/todo.ts';
import type { TodoEdit } from '../../../../servers/todos/contract/tools.ts';
import {
  type Field,
  type Form,
  type FormDefinition,
  type FormValues,
  formatClock,
  type Reader,
  Refusal,
  readingContext,
  shorten,
} from '../../../index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { type Due, dayOf, hasTime, inZone, toDue } from '../../../lib/time/due.ts';
import { describeRecurrence, nextOccurrence } from '../../../lib/time/recurrence.ts';
import { readTiming } from '../../../lib/time/time-alone.ts';
import { callTodos } from '../call.ts';
import type { TodoDraft } from '../language/reading.ts';
import { isPast, leadOf } from '../views/describe.ts';
import { exactly } from '../views/timing.ts';
import { messages } from '../wording/index.ts';

/** Slack's limit for a text input. */
const MAX_INPUT = 3000;
const SHORTCUT_TITLE_LENGTH = 120;
const LEAD_CHOICES = [0, 5, 10, 15, 30, 60, 120, 1440, 2880, 10_080];
const USUAL_LEAD = 'usual';

type Errors = Record<string, string>;

export const addForm: FormDefinition = {
  async open(reader, { text = '', link = null }) {
    const quoted = String(text).trim();
    const title = shorten(quoted.split('\n')[0] ?? '', SHORTCUT_TITLE_LENGTH);
    const description = title === quoted ? '' : shorten(quoted, MAX_INPUT);
    return { form: todoForm(reader, messages(reader.language).title.add, { title, description }), state: { link } };
  },
  submit(reader, values, { link }) {
    const errors: Errors = {};
    const { title, description, priority, tags } = readWords(reader, values, errors);
    const { due, recurrence } = readSchedule(reader, values, errors);
    if (Object.keys(errors).length > 0) return { errors };
    const draft: TodoDraft = {
      title,
      description,
      priority,
      tags,
      timing: exactly(due, recurrence),
      remindAtDue: false,
      remindBefore: readLead(values) ?? undefined,
    };
    return { workflow: 'todo.add', input: { drafts: [draft], link } };
  },
};

export const editForm: FormDefinition = {
  async open(reader, params) {
    const { list, number } = params as { list: string | null; number: number };
    const t = messages(reader.language);
    const [todo] = (await callTodos(reader, 'list', { list, filter: { numbers: [number] } })).todos;
    if (!todo) throw new Refusal(t.problem.not_found);
    const form = todoForm(reader, t.title.edit, todo);
    const shown = Object.fromEntries(form.fields.map(({ name, value }) => [name, fingerprint(value || null)]));
    return { form, state: { list, number, shown, recurrence: todo.recurrence } };
  },
  submit(reader, values, state) {
    const { list, number, shown, recurrence } = state as {
      list: string | null;
      number: number;
      shown: Record<string, string>;
      recurrence: string | null;
    };
    // Only what was touched is sent, so a change made elsewhere while the form was open is kept.
    const touched = (name: string): boolean => name in shown && shown[name] !== fingerprint(values[name] || null);
    const errors: Errors = {};
    const words = readWords(reader, values, errors);
    const set: Omit<TodoEdit, 'number'> = Object.fromEntries(Object.entries(words).filter(([name]) => touched(name)));
    if (touched('reminder')) Object.assign(set, { remindBefore: readLead(values), remindAtDue: false });
    if (touched('repeat')) Object.assign(set, readSchedule(reader, values, errors));
    else if (touched('date') || touched('time')) {
      set.due = readSchedule(reader, { ...values, repeat: null }, errors).due;
      if (!set.due && recurrence) errors.date = messages(reader.language).form.needsDate;
    }
    if (Object.keys(errors).length > 0) return { errors };
    if (Object.keys(set).length === 0) return null;
    return { workflow: 'todo.edit', input: { list, numbers: [number], changes: { set } } };
  },
};

function todoForm(reader: Reader, title: string, todo: Partial<StoredTodo>): Form {
  const t = messages(reader.language);
  const { zone } = reader.person;
  const { due, recurrence, description = '' } = todo;
  const optional = true;
  const priorities = PRIORITIES.toReversed().map((value) => ({ value, label: t.todo.priority[value] }));
  const repeat = recurrence ? describeRecurrence(recurrence, reader.language) : '';
  const fields: Field[] = [
    { name: 'title', kind: 'text', label: t.form.title, value: todo.title, maxLength: MAX_TITLE_LENGTH },
    { name: 'date', kind: 'date', label: t.form.date, optional, value: due ? dayOf(due, zone) : undefined },
    {
      name: 'time',
      kind: 'time',
      label: t.form.time,
      optional,
      hint: zone,
      value: due && hasTime(due) ? formatClock(due, zone) : undefined,
    },
    leadField(reader, todo),
    { name: 'priority', kind: 'select', label: t.form.priority, options: priorities, value: todo.priority ?? 'medium' },
    { name: 'repeat', kind: 'text', label: t.form.repeat, optional, hint: t.form.repeatHint, value: repeat },
    { name: 'tags', kind: 'text', label: t.form.tags, optional, value: todo.tags?.join(', ') },
    { name: 'description', kind: 'text', label: t.form.description, optional, multiline: true, value: description },
  ];
  // A text too long for its input is left out, and so left whole.
  const fitting = fields.filter(({ value = '' }) => value.length <= MAX_INPUT);
  return { title, submit: t.button.save, close: t.button.cancel, fields: fitting };
}

function leadField(reader: Reader, { remindBefore, remindAtDue }: Partial<StoredTodo>): Field {
  const t = messages(reader.language).form;
  const lead = remindBefore ?? (remindAtDue ? 0 : null);
  // A lead that was given in words may be none of the choices.
  const leads = [...new Set([...LEAD_CHOICES, lead ?? 0])].sort((a, b) => a - b);
  const options = [
    { value: USUAL_LEAD, label: t.usualReminder },
    ...leads.map((minutes) => ({ value: String(minutes), label: leadOf(reader, minutes) })),
  ];
  return { name: 'reminder', kind: 'select', label: t.reminder, options, value: String(lead ?? USUAL_LEAD) };
}

function readLead(values: FormValues): number | null {
  const chosen = textOf(values, 'reminder');
  return /^\d+$/.test(chosen) ? Number(chosen) : null;
}

function textOf(values: FormValues, name: string): string {
  const value = values[name];
  return typeof value === 'string' ? value.trim() : '';
}

function readWords(
  reader: Reader,
  values: FormValues,
  errors: Errors,
): Pick<StoredTodo, 'title' | 'description' | 'priority' | 'tags'> {
  const title = textOf(values, 'title');
  if (!title) errors.title = messages(reader.language).form.needsTitle;
  const tags = textOf(values, 'tags')
    .toLowerCase()
    .split(/[\s,，、#]+/)
    .filter(Boolean);
  const priority = PRIORITIES.find((value) => value === values.priority) ?? 'medium';
  return { title, description: textOf(values, 'description'), priority, tags: [...new Set(tags)] };
}

function readSchedule(
  reader: Reader,
  values: FormValues,
  errors: Errors,
): { due: Due | null; recurrence: string | null } {
  const t = messages(reader.language).form;
  const { zone } = reader.person;
  const [date, time, repeat] = [textOf(values, 'date'), textOf(values, 'time'), textOf(values, 'repeat')];
  const picked = date && time ? toDue(inZone(`${date}T${time}`, zone)) : date || null;
  if (!repeat) {
    if (time && !date) errors.date = t.needsDate;
    if (picked && isPast(reader, picked)) errors[time ? 'time' : 'date'] = t.past;
    return { due: picked, recurrence: null };
  }
  const said = readTiming(repeat, readingContext(reader));
  if (!said.recurrence || !said.due) {
    errors.repeat = t.badRepeat;
    return { due: null, recurrence: null };
  }
  // The first occurrence on or after the picked day, at the picked time or else the one in the words.
  const clock = time || (hasTime(said.due) ? formatClock(said.due, zone) : '');
  const start = `${date || dayOf(said.due, zone)}${clock ? `T${clock}:00` : ''}`;
  const from = Math.max(inZone(start, zone).toMillis() - 1, clock ? reader.now.getTime() : 0);
  const due = nextOccurrence({ rule: said.recurrence, start, zone }, new Date(from));
  if (!due || isPast(reader, due)) errors.date = t.past;
  return { due, recurrence: said.recurrence };
}
