/**
 * What Errand shows, free of any chat system's format. Every string is plain text: the renderer escapes it, so
 * nothing here can ping or become markup. Only `notify` pings.
 */
export interface View {
  /** One line for notifications and screen readers. */
  summary: string;
  parts: Part[];
}

export type Part =
  | { kind: 'heading'; text: string }
  /** `basic` keeps to the simplest blocks, for when richer ones were refused. */
  | { kind: 'text'; text: string; strong?: boolean; notify?: string[]; basic?: boolean }
  | { kind: 'note'; text: string }
  /** CommonMark with tables, as a model or a draft has it. */
  | { kind: 'markdown'; text: string }
  /** Shown letter for letter, in a fixed-width font. */
  | { kind: 'code'; text: string }
  /** The first row is the header. */
  | { kind: 'table'; rows: string[][] }
  /** A list row. Several buttons fold into a menu. */
  | { kind: 'item'; title: string; detail: string; buttons?: Button[] }
  /** With `feedback` they are two that start a workflow, for and against, and show as thumbs where Slack has those. */
  | { kind: 'buttons'; buttons: Button[]; feedback?: boolean }
  | { kind: 'divider' };

export interface Button {
  label: string;
  style?: 'primary' | 'danger';
  action: Action;
}

export const TASK_ACTIONS = ['cancel', 'retry', 'fall_back', 'take_over'] as const;

export type Action =
  /** `fill` opens the choice's form first. */
  | { kind: 'answer' | 'fill'; askId: string; choice: string }
  | { kind: (typeof TASK_ACTIONS)[number]; taskId: string }
  /**
   * Starts a workflow, or opens a form, as the person who clicks. With `apart` the clicked message is left alone, and
   * each click is a request of its own: for buttons that only show something.
   */
  | { kind: 'run' | 'form'; name: string; input: Record<string, unknown>; apart?: boolean };

/** Names a view that can be drawn again from current rows after a click changes them. */
export interface ScreenRef {
  name: string;
  params: Record<string, unknown>;
}

export function textView(text: string): View {
  return { summary: text, parts: [{ kind: 'text', text }] };
}

export interface Form {
  title: string;
  submit: string;
  close: string;
  fields: Field[];
}

export type Field = { name: string; label: string; hint?: string; optional?: boolean } & (
  | { kind: 'text'; value?: string; multiline?: boolean; maxLength?: number }
  | { kind: 'date' | 'time'; value?: string }
  | { kind: 'select'; value?: string; options: FieldOption[] }
  | { kind: 'checkboxes'; value?: string[]; options: FieldOption[] }
);

export interface FieldOption {
  value: string;
  label: string;
}

export type FormValues = Record<string, string | string[] | null>;
