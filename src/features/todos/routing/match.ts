import { type Plan, run } from '../../../core/routing/plan.ts';
import type { Reply } from '../../../core/routing/reply.ts';
import type { Origin, Request } from '../../../core/types/request.ts';
import { type Subject, type TodoSubject, todosOf } from '../../../core/types/subject.ts';
import type { Audience } from '../../../core/types/task.ts';
import type { Meaning, Selection, SharedList } from '../language/reading.ts';

const MENTION = /<(@[UW]\w+|!here|!channel|!subteam\^\w+)(?:\|[^<>]*)?>/g;

export type TodoMeaning = Exclude<Meaning, { intent: 'unknown' }>;

export function reply(input: Reply): Plan {
  return { ...run('reply', input), intent: input.kind };
}

/** Turns what was understood into a workflow and its input. `about` is what the thread is about. */
export function planTodo(meaning: TodoMeaning, request: Request, about: Subject | null): Plan {
  const subject = todosOf(about);
  const { origin, body } = request;
  const named = namedList(meaning);
  if (named === 'here' && origin.direct) return reply({ kind: 'needs_channel' });
  const list = named === 'here' ? origin.channel : (named ?? (followsUp(meaning) ? subject?.list : null) ?? null);
  const audience = audienceOf(list, origin);

  switch (meaning.intent) {
    case 'todo.add': {
      const { drafts, recipient, aboutThis, alsoArchive } = meaning;
      if (recipient.kind === 'unresolved') return reply({ kind: 'unknown_name', name: recipient.name });
      // A receipt repeats only what was said, so it can stand wherever that was said aloud.
      const aloud = body.kind !== 'command' || body.command === 'errand' ? 'origin' : audience;
      if (recipient.kind === 'person' && recipient.id !== request.person) {
        return run('todo.offer', { drafts, aboutThis, to: recipient.id }, aloud);
      }
      const notify = list && 'text' in body ? mentionsIn(body.text) : [];
      return run('todo.add', { drafts, aboutThis, alsoArchive, list, notify }, aloud);
    }
    case 'todo.undo':
      return run(
        'todo.undo',
        { list, change: list === (subject?.list ?? null) ? subject?.change : undefined },
        audience,
      );
    case 'help':
      return reply({ kind: 'help' });
    default: {
      const { intent, ...details } = meaning;
      const target = 'selection' in meaning ? { selection: resolve(meaning.selection, subject) } : {};
      return run(intent, { ...details, ...target, list }, audience);
    }
  }
}

/** It names no to-do, and so means whatever was last spoken of. */
export function followsUp(meaning: Meaning): boolean {
  return meaning.intent === 'todo.undo' || ('selection' in meaning && meaning.selection.kind === 'context');
}

/** A channel's own list may be shown there. Anything that reads another list is answered privately. */
export function audienceOf(list: string | null, origin: Origin): Audience {
  return list !== null && list === origin.channel ? 'origin' : 'private';
}

/** From the text as Slack sent it, where a typed "<!here>" is still escaped and so is no mention. */
export function mentionsIn(wireText: string): string[] {
  return [...new Set([...wireText.matchAll(MENTION)].map((match) => `<${match[1]}>`))];
}

function namedList(meaning: TodoMeaning): string | null {
  if (meaning.intent === 'todo.add' && meaning.recipient.kind === 'channel') return meaning.recipient.id;
  const list: SharedList = 'list' in meaning ? meaning.list : null;
  return list?.channel ?? null;
}

function resolve(selection: Selection, subject: TodoSubject | null): Selection {
  return selection.kind === 'context' && subject?.numbers.length
    ? { kind: 'numbers', numbers: subject.numbers }
    : selection;
}
