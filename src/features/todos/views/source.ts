import { MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH } from '../../../../servers/todos/contract/todo.ts';
import { type Db, findTask, type Quoted, quotedIn, type StepContext, shorten } from '../../../index.ts';
import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { isOneWord, isOnlyLater, isOnlyThis, lacksObject } from '../language/draft/pointing.ts';
import type { TodoDraft } from '../language/reading.ts';
import { messages } from '../wording/index.ts';

const HEADLINE_LENGTH = 120;

export interface Sourced {
  /** The to-do stands for the thread that it was asked in, unless a message was forwarded. */
  aboutThis?: boolean;
  /** The task that had the forward or the thread. A click knows neither, and a button is too small to hold them. */
  askedIn?: string;
}

/** The message that a to-do is about. It is only ever text: none of it is read as a request. */
export interface Source {
  headline: string;
  text: string;
  link?: string;
}

export async function sourceOf(db: Db, task: StepContext, { aboutThis, askedIn }: Sourced): Promise<Source | null> {
  const { id: person, workspace } = task.person;
  const earlier = askedIn && askedIn !== task.id && (await findTask(db, { id: askedIn, workspace, person }));
  const forward = forwardIn(task, earlier ? quotedIn(earlier.request) : task.quoted);
  const { channel, threadTs } = earlier ? earlier.request.origin : task.origin;
  if (forward || !aboutThis || !channel || !threadTs) return forward;
  const { text, link } = await task.chat.quote(channel, threadTs);
  // Only the first line is taken, since whoever is asked may not be able to read that channel.
  return { headline: headlineOf(task, decodeSlackText(text ?? '')), text: '', link };
}

export function forwardIn(task: StepContext, quoted: Quoted[]): Source | null {
  const forwards = quoted.filter(({ kind }) => kind === 'message');
  if (forwards.length === 0) return null;
  // A to-do has one link, so those of further messages go into its notes.
  const texts = forwards.flatMap(({ text, link }, index) => [decodeSlackText(text).trim(), index > 0 && link]);
  const text = texts.filter(Boolean).join('\n');
  return { headline: headlineOf(task, text), text, link: forwards[0]?.link };
}

function headlineOf({ language }: StepContext, text: string): string {
  return shorten(text.trim().split('\n')[0] || messages(language).todo.thisThread, HEADLINE_LENGTH);
}

/** "Sign this" would mean nothing in a list, so the title takes the first line. The notes keep what the title lacks. */
export function withSource(draft: TodoDraft, source: Source | null): TodoDraft {
  if (!source) return draft;
  const { headline, text } = source;
  const own = draft.title.trim();
  const title =
    own === '' || isOnlyThis(own) || isOnlyLater(own)
      ? headline
      : lacksObject(own) || isOneWord(own)
        ? shorten(`${own}: ${headline}`, MAX_TITLE_LENGTH)
        : own;
  const notes = [draft.description, title.includes(text) ? '' : text].filter(Boolean).join('\n');
  return { ...draft, title, description: shorten(notes, MAX_DESCRIPTION_LENGTH) };
}
