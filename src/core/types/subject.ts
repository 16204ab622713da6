import type { Audience } from './request.ts';

/** What a message is about, so that a reply can say "it". */
export type Subject = ListSubject | Thing;

/** Numbered items of a list. Words about them are read by the feature that keeps the list. */
export interface ListSubject {
  list: string | null;
  numbers: number[];
  /** What "undo" reverses. */
  change?: string;
}

/** What can be asked in a word or two, without naming anything. `revert` is also "roll back"; `run` is "run it again". */
export type Verb =
  | 'undo'
  | 'revert'
  | 'withdraw'
  | 'delete'
  | 'forget'
  | 'cancel'
  | 'stop'
  | 'pause'
  | 'resume'
  | 'done'
  | 'snooze'
  | 'skip'
  | 'publish'
  | 'run';

export interface Start {
  workflow: string;
  input: unknown;
  /** The workflow's own by default. */
  audience?: Audience;
}

/** Anything else. A verb that it does not list is refused, and never passed on to something else. */
export interface Thing {
  /** What people call it, as in "delete this schedule". */
  kind: string;
  id: string;
  /** How a question names it. By default, the summary of its message. */
  name?: string;
  verbs: Partial<Record<Verb, Start>>;
  /** The things that the message shows with a number, for "pause 2". */
  numbered?: Record<number, Thing>;
  /** The items of a list that words other than its verbs are about. */
  items?: ListSubject;
}

export function isThing(subject: Subject | null | undefined): subject is Thing {
  return Boolean(subject && 'verbs' in subject);
}

export function listSubjectOf(subject: Subject | null | undefined): ListSubject | null {
  return (isThing(subject) ? subject.items : subject) ?? null;
}

/** Several verbs that mean the same. */
export function allMean(verbs: Verb[], start: Start): Thing['verbs'] {
  return Object.fromEntries(verbs.map((verb) => [verb, start]));
}

/** A rule's guess at what its words are about, where they do not name it. */
export interface Assumption {
  id: string;
  name: string;
  /** The same words could name an item of a list. */
  ambiguous?: boolean;
}
