import { giveWay } from '../../lib/async/give-way.ts';
import type { Language } from '../../lib/text/language.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import type { Answer } from '../types/ask.ts';
import type { Person } from '../types/person.ts';
import type { Audience, Origin, Quoted, Request, Upload } from '../types/request.ts';
import type { Assumption } from '../types/subject.ts';
import type { Decision, TaskRecord } from '../types/task.ts';
import type { WaitFor, Workflows } from '../types/workflow.ts';
import type { FollowUp } from './verbs.ts';

/** A message or a slash command, as a rule sees it. */
export interface Utterance {
  /** With Slack's entities decoded; links and mentions are still tokens. */
  text: string;
  /** As Slack sent it, where a typed `<!here>` is still escaped and so is no mention. */
  wireText: string;
  person: Person;
  origin: Origin;
  now: Date;
  files: Upload[];
  /** Forwarded messages and pasted tables. No rule may read them as a request. */
  quoted: Quoted[];
  /** `channel:ts` of the thread that it replies in. */
  thread: string | null;
  /** False for a reply in a channel thread that does not mention Errand. Most rules should then pass. */
  addressed: boolean;
  /** For reading times in it. */
  context: ReadingContext;
  taskId: string;
  request: Request;
  workflows: Workflows;
  /** What commands, triggers and all but early and late rules make of another text. It looks one level deep. */
  match(text: string): Promise<Match | null>;
  /** Reads a text that is only a verb, such as "undo" or "pause 2". */
  readFollowUp(text: string): FollowUp | null;
  /** Answers a question that waits for this person, and returns the match that says so. */
  answer(askId: string, answer: Omit<Answer, 'by'>): Promise<Match>;
  /** Cancels a task of this person, and returns the match that says so. */
  cancel(taskId: string): Promise<Match>;
  /** Awaits something slow without keeping other tasks from starting. */
  waitFor: WaitFor;
}

/** What a request calls for. */
export interface Match {
  /** Null if it needs no answer. */
  workflow: string | null;
  input: unknown;
  /** Names the decision in traces. The workflow by default. */
  intent?: string;
  /** The workflow's own by default. */
  audience?: Audience;
  /** The language that the person wrote in. With null, their usual one holds. */
  language?: Language | null;
  /** It is a guess at what the words are about, which late rules may check. */
  assumes?: Assumption;
  /** It is a guess at what the words mean, which a later rule may improve on. */
  unsure?: boolean;
  /** What a model chose, for the record. */
  chosen?: Partial<Pick<Decision, 'agent' | 'model' | 'skills' | 'tools' | 'risk'>>;
}

export type Rule = (utterance: Utterance) => Match | null | Promise<Match | null>;

/** It is given the best guess so far. Returning that guess confirms it, and null leaves it to the next rule. */
export type LateRule = (utterance: Utterance, guess: Match | null) => Match | null | Promise<Match | null>;

export interface Edit {
  previousText: string;
  /** The task of the message, and those of its earlier edits, oldest first. */
  earlier: TaskRecord[];
}

export function run(workflow: string, input: unknown, audience?: Audience): Match {
  return { workflow, input, audience };
}

export function ignore(intent: string): Match {
  return { intent, workflow: null, input: null };
}

const LONG_TEXT = 200;

/** Goes before each reading of a text, so that the costs of a long one do not add up in one turn of the event loop. */
export async function pauseIfLong(text: string): Promise<void> {
  if (text.length > LONG_TEXT) await giveWay();
}
