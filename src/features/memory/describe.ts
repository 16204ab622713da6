import { allMean, type Button, formatDue, type Part, type Reader, type Start, type Thing } from '../../index.ts';
import { today } from '../../lib/time/due.ts';
import type { Fact } from './store.ts';
import { messages } from './wording.ts';

export function forgetButton({ language }: Reader, { id }: Fact): Button {
  return { label: messages(language).memory.forget, action: { kind: 'run', name: 'memory.forget', input: { id } } };
}

/** Undoing asks nothing, unless the fact was known before and so more than this message would be undone. */
export function aboutFact({ id }: Fact, { isNew, shared }: { isNew: boolean; shared: boolean }): Thing {
  const forget: Start = { workflow: 'memory.forget', input: { id }, audience: shared ? 'origin' : 'private' };
  const undo = { ...forget, input: { id, undo: isNew } };
  const verbs = {
    ...allMean(['undo', 'revert', 'withdraw'], undo),
    ...allMean(['forget', 'delete', 'cancel'], forget),
  };
  return { kind: 'fact', id, verbs };
}

export function factRow({ person, language, now }: Reader, fact: Fact): Extract<Part, { kind: 'item' }> {
  const t = messages(language).memory;
  const day = formatDue(today(fact.statedAt, person.zone), { zone: person.zone, language, now });
  const reach = fact.owner === person.id ? t.private : t.shared(fact.owner, fact.author);
  return { kind: 'item', title: fact.text, detail: `${day}  ·  ${reach}` };
}
