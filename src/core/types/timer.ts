/** A series of wall-clock times, each fired `leadMinutes` early. */
export interface Repeat {
  rule: string;
  start: string;
  zone: string;
  leadMinutes: number;
}

export type TimerAction =
  /** `channel` is where the workflow answers; null is the person's DM. */
  | { kind: 'start'; workflow: string; input: unknown; channel: string | null; bulk: boolean }
  /** A fresh request with a schedule's saved text, decided like any other. */
  | { kind: 'request'; schedule: string; text: string; channel: string | null; scopes?: string[] }
  | { kind: 'wake'; taskId: string }
  | { kind: 'expire' | 'nudge'; askId: string };

export interface NewTimer {
  /** At most one timer is pending for a key: setting another replaces it. */
  key: string;
  workspace: string;
  person: string;
  dueAt: string;
  action: TimerAction;
  repeat: Repeat | null;
}

/** `delayed` and `undelivered` say that Slack has not taken its message: not yet, or not at all. */
export type TimerState = 'pending' | 'sent' | 'late' | 'delayed' | 'undelivered' | 'skipped' | 'cancelled';
