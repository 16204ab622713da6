import type { Priority } from '../../../../servers/todos/contract/todo.ts';
import type { Language } from '../../../lib/text/language.ts';
import type { Timing } from '../../../lib/time/reading.ts';
import type { RepeatEnd } from '../../../lib/time/repeat/end.ts';

export interface TodoDraft {
  /** Entities decoded; Slack's link, mention and channel tokens kept. Empty when the text had none. */
  title: string;
  description: string;
  priority: Priority | null;
  tags: string[];
  timing: Timing;
  /** "Remind me at 3": the reminder comes at that very time, not ahead of it. */
  remindAtDue: boolean;
  /** "Remind me 30 minutes before", in minutes. */
  remindBefore?: number;
}

export interface TodoFilter {
  status?: 'open' | 'done' | 'archived';
  overdue?: boolean;
  /** Inclusive local days. */
  dueFrom?: string;
  dueTo?: string;
  doneFrom?: string;
  doneTo?: string;
  priority?: Priority;
  tag?: string;
  words?: string;
}

/** Which to-dos a request means. */
export type Selection =
  /** "It", or nothing named. */
  | { kind: 'context' }
  | { kind: 'numbers'; numbers: number[] }
  | { kind: 'words'; words: string }
  /** "Everything overdue"; an empty filter is every open to-do. */
  | { kind: 'filter'; filter: TodoFilter };

export interface TodoChanges extends RepeatEnd {
  title?: string;
  description?: string;
  priority?: Priority;
  timing?: Timing;
  /** "Push it back an hour", "推迟两天": relative to the current due time. */
  shift?: { days: number; minutes: number };
  clearDue?: boolean;
  remindBefore?: number;
  addTags?: string[];
  removeTags?: string[];
}

/** Of a repeating to-do; null when the person did not say. `repeat` is what "stop repeating" ends. */
export type SeriesScope = 'one' | 'all' | 'repeat' | null;

/** "The team list", "this channel's list" (`here`), or a channel named by its token. */
export type SharedList = { channel: string | 'here' } | null;

export type Recipient =
  | { kind: 'self' }
  | { kind: 'person'; id: string }
  | { kind: 'channel'; id: string | 'here' }
  /** "@name" or "#team" typed as plain text, which Slack did not resolve. */
  | { kind: 'unresolved'; name: string };

export type Meaning =
  | {
      intent: 'todo.add';
      drafts: TodoDraft[];
      /** The further items of a list that has only been skimmed. Calling one reads it. */
      unread?: (() => TodoDraft)[];
      /** The whole readings to choose from, when words were left over. Errand asks, and `drafts` is only the first guess. */
      readings?: TodoDraft[][];
      recipient: Recipient;
      list: SharedList;
      /** "Remind me about this": the to-do stands for the message or thread that it answers. */
      aboutThis: boolean;
      /** "…and archive last week's tasks": archive finished to-dos at each occurrence. */
      alsoArchive: boolean;
    }
  | { intent: 'todo.list'; filter: TodoFilter; list: SharedList }
  | { intent: 'todo.done' | 'todo.skip' | 'todo.pause' | 'todo.resume'; selection: Selection; list: SharedList }
  | { intent: 'todo.delete'; selection: Selection; scope: SeriesScope; list: SharedList }
  | { intent: 'todo.edit'; selection: Selection; changes: TodoChanges; scope: SeriesScope; list: SharedList }
  | { intent: 'todo.snooze'; selection: Selection; until: Timing; list: SharedList }
  | { intent: 'todo.archive' | 'todo.undo'; list: SharedList }
  | { intent: 'todo.plan' | 'todo.import' | 'help' }
  | { intent: 'todo.export'; format: 'csv' | 'ics' }
  | { intent: 'todo.digest'; action: 'now' | 'on' | 'off' | 'show'; list: SharedList }
  /** `until` is the local day on which it starts again. */
  | { intent: 'todo.digest'; action: 'pause'; until: string; list: SharedList }
  /** `time` is `HH:mm`, or null when `words` are no time of day. */
  | { intent: 'todo.digest'; action: 'set'; time: string | null; words: string; list: SharedList }
  /** `smallTalk` is a greeting, thanks or an acknowledgement. */
  | { intent: 'unknown'; smallTalk: 'greeting' | 'thanks' | null };

export interface Reading {
  meaning: Meaning;
  /** Null when the text has no words to tell by, such as "3" or "#12". */
  language: Language | null;
  /** The time that the text speaks of, whatever its intent. */
  timing: Timing;
}
