import type { TaskStatus } from '../core/types/task.ts';
/** The JSON between the console's page and its routes. Times are ISO strings. It imports nothing: the page reads it. */

export interface Viewer {
  name: string;
  admin: boolean;
  zone: string;
  language: 'en' | 'zh';
}

export interface TaskRow {
  id: string;
  /** A name, like every person here. */
  person: string;
  title: string | null;
  /** The request's words. Empty for a click or a timer. */
  words: string;
  /** The slash command that they followed. */
  command: string | null;
  workflow: string | null;
  via: string;
  status: TaskStatus;
  createdAt: string;
  /** Time spent in steps, without waits. */
  ms: number;
}

export interface TaskPage {
  tasks: TaskRow[];
  /** Gives the older ones as `before`. A search that ran out of time has it even if the page is not full. */
  next: string | null;
}

export interface TimelineEntry {
  kind: string;
  name: string;
  outcome: string;
  at: string;
  ms: number | null;
  /** An agent, or who decided. */
  by?: string;
  tokens?: number;
  input?: string;
  output?: string;
  cause?: string;
  /** What happened within a step. */
  events?: TimelineEntry[];
}

export type AnswerPart =
  | { kind: 'heading' | 'strong' | 'text' | 'note' | 'markdown' | 'code'; text: string }
  | { kind: 'table'; rows: string[][] };

export interface TaskDetail extends TaskRow {
  /** What its workflow began with. */
  input: string | null;
  answer: AnswerPart[];
  cause: string | null;
  question: { text: string; deciders: string[] } | null;
  timeline: TimelineEntry[];
  /** It has more events than are shown. */
  cut: boolean;
  tokens: number;
  dollars: number;
  feedback: { helpful: number; unhelpful: number };
  draft: number | null;
}

export interface DraftRow {
  number: number;
  title: string;
  kind: string;
  author: string;
  status: 'draft' | 'published' | 'archived' | 'withdrawn';
  latest: number;
  updatedAt: string;
}

export interface DraftPage {
  drafts: DraftRow[];
  more: boolean;
}

export interface DraftDetail extends DraftRow {
  editable: boolean;
  markdown: string;
  maxLength: number;
  check: DraftCheck;
  sources: { title: string; url?: string | null }[];
  metrics: { name: string; value: number; run?: string | null }[];
  /** Newest first. */
  versions: {
    version: number;
    author: string;
    cause: 'generated' | 'edited' | 'model' | 'regenerated' | 'rolled_back';
    linesAdded: number;
    linesRemoved: number;
    createdAt: string;
  }[];
  publications: {
    id: string;
    version: number;
    status: 'publishing' | 'published' | 'replaced' | 'withdrawn';
    place: string;
    url: string | null;
  }[];
}

/** Of the current version. */
export interface DraftCheck {
  problems: string[];
  /** Some of the problems are figures, or links, that a person may vouch for. */
  hasFigures: boolean;
  hasLinks: boolean;
  confirmations: { figure: string; person: string }[];
  mayPublish: boolean;
  destination: { kind: 'folder' | 'yuque' } | { kind: 'channel'; channel: string };
}

/** The task that confirms or publishes. */
export interface DraftStep {
  task: string;
  done: boolean;
}

export interface DraftSaved {
  version: number;
  outcome: 'saved' | 'merged' | 'unchanged';
  /** The viewer's lines that clashed, and were kept aside. */
  conflict: { id: string; with: string; texts: string[] } | null;
}

export interface Registry {
  servers: {
    name: string;
    state: 'ready' | 'connecting' | 'down' | 'paused' | 'disabled' | 'signed_out';
    problem: string;
    tools: { name: string; risk: 'read' | 'write' | 'destructive'; description: string }[];
  }[];
  workflows: { name: string; title: string; version: number; command: string | null; states: string[] }[];
  agents: { name: string; description: string; tier: string | null; tools: string[]; skills: string[] }[];
  skills: { name: string; description: string; version: string | null; warnings: string[] }[];
  skippedSkills: { name: string; reason: string }[];
  hooks: { name: string; on: string; tier: string; only: string[] }[];
  templates: { id: string; name: string; owner: string; words: string; parameters: string[] }[];
  schedules: {
    id: string;
    owner: string;
    words: string;
    repeat: string | null;
    paused: boolean;
    nextAt: string | null;
  }[];
}

export interface Tally {
  done: number;
  failed: number;
  /** Declined, cancelled or expired. */
  stopped: number;
  open: number;
  /** Of the tasks that are done. */
  medianMs: number | null;
  slowMs: number | null;
}

export interface DayFigures extends Tally {
  dollars: number;
  inputTokens: number;
  outputTokens: number;
  /** Answered model calls that `dollars` leaves out. */
  unpriced: number;
  refused: number;
  rejected: number;
  linesAdded: number;
  linesRemoved: number;
  published: number;
  withdrawn: number;
  helpful: number;
  unhelpful: number;
}

export interface Stats {
  /** Oldest first, in the viewer's zone. */
  days: (DayFigures & { day: string })[];
  total: DayFigures;
  workflows: (Tally & { name: string })[];
  /** Those begun in the period, and how many of them have been edited. */
  drafts: { begun: number; edited: number };
}

export interface Evals {
  language: {
    at: string;
    met: boolean;
    figures: {
      name: string;
      value: number;
      unit: '%' | 'ms';
      rows: number;
      target?: { atLeast: number } | { atMost: number };
      met: boolean;
    }[];
  } | null;
  tasks: {
    at: string;
    met: boolean;
    model: string;
    scenarios: { name: string; passed: boolean; missed: string[]; turns: number; tokens: number; ms: number }[];
  } | null;
}
