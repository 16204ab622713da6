import { allMean, type Start, type Thing } from '../../core/types/subject.ts';
import type { Button, Part } from '../../core/types/view.ts';
import type { Reader } from '../../core/types/workflow.ts';
import { formatDue } from '../../core/wording/format.ts';
import { messages } from '../../core/wording/index.ts';
import { today } from '../../lib/time/due.ts';
import type { Fact } from './store.ts';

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
