import type { Language } from '../../lib/text/language.ts';
import type { Rights } from './access.ts';
import type { Identity } from './request.ts';

export interface Person {
  workspace: string;
  id: string;
  name: string;
  zone: string;
  locale: string | null;
  language: Language;
  /** What the person set by hand; null follows Slack, or the language that they write in. */
  preferences: Preferences;
  /** Set when a request of theirs is let in. */
  rights?: Rights;
  /** They have no rights because Slack will not say who they are. */
  profileWithheld?: boolean;
}

export interface Visitor extends Identity {
  /** What Slack sent with the request points to another organisation. It counts only where their profile does not say. */
  seemsOutside?: boolean;
}

export interface Preferences {
  zone: string | null;
  language: Language | null;
}

export interface Profile {
  name: string;
  zone: string | null;
  locale: string | null;
  /** False for bots and deactivated accounts. */
  reachable: boolean;
  /** A guest's account, or one from Slack Connect that shares no channel with Errand. */
  account?: 'guest' | 'stranger';
  /** The workspaces that they belong to, as far as Slack says. */
  teams?: string[];
  /** They are in the same Enterprise Grid organisation as Errand. */
  inOrganisation?: boolean;
}

/** Where profiles come from. */
export interface ProfileSource {
  /** Null if Slack withholds it. It throws `SlackBusy` if Slack does not answer soon. */
  profile(person: string): Promise<Profile | null>;
  /** The same, for a caller who does not wait for it. It takes as long as it must, and gives way to the others. */
  refreshProfile(person: string): Promise<Profile | null>;
  /** Whether Slack has lately turned a read away for its rate limit. */
  isLimitingProfiles(): boolean;
  /** Slack has said that it changed. */
  forgetProfile(person: string): void;
}

/** The language in which to answer what they wrote. */
export function languageFor(person: Person, written: Language | null | undefined): Language {
  return person.preferences.language ?? written ?? person.language;
}
