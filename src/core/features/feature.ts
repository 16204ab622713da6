import type { Language } from '../../features/todos/language/reading.ts';
import type { Hook } from '../types/hook.ts';
import type { Person } from '../types/person.ts';
import type { Origin, Upload } from '../types/request.ts';
import type { Assumption } from '../types/subject.ts';
import type { Audience } from '../types/task.ts';
import type { FormDefinition, Screen, Workflow } from '../types/workflow.ts';

/** A message or an `/errand` command, as a rule sees it. */
export interface Utterance {
  /** With Slack's entities decoded; links and mentions are still tokens. */
  text: string;
  person: Person;
  origin: Origin;
  now: Date;
  files: Upload[];
  /** `channel:ts` of the thread that it replies in. */
  thread: string | null;
  /** False for a reply in a channel thread that does not mention Errand. Most rules should then pass. */
  addressed: boolean;
  /** What the rules would make of another text from the same person, to-dos aside. It looks one level deep. */
  match(text: string): Promise<Match | null>;
}

export interface Match {
  workflow: string;
  input: unknown;
  /** The workflow's own by default. */
  audience?: Audience;
  /** By default, that of the text. */
  language?: Language;
  /** The orchestrator checks this against what was last spoken of, and may ask. */
  assumes?: Assumption;
}

/** Sees every message before the to-do rules do, so it must be sure, and should test the text before any look-up. */
export type Rule = (utterance: Utterance) => Match | null | Promise<Match | null>;

/** What one folder of `workflows/` adds to Errand. */
export interface Feature {
  workflows: Workflow[];
  rules?: Rule[];
  /** Its rules read sentences that hold another request, so they come before any workflow's trigger. */
  wraps?: boolean;
  screens?: Record<string, Screen>;
  forms?: Record<string, FormDefinition>;
  hooks?: Hook[];
  /** Lines of `/errand help`, in Markdown. */
  help?(language: Language): string[];
}
