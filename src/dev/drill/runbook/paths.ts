import { messages as coreMessages } from '../../../core/wording/index.ts';
import { messages } from '../../../features/runbooks/wording.ts';
import type { Course, ExpectedCall } from './course.ts';

const t = messages('en').runbooks;
const { retry } = coreMessages('en').button;

/** One way through a runbook: the calls that it takes, in order, and how it ends. */
export interface Path {
  name: string;
  calls: ExpectedCall[];
  ending: 'done' | 'rolledBack' | 'partlyRolledBack';
}

/** Nothing fails; each step fails and is retried, or rolled back; and in the longest roll-back, each undo fails. */
export function pathsThrough({ steps }: Course): Path[] {
  const calls = steps.map(({ call }) => call);
  const retried = calls.map(({ id }, at): Path => {
    return { name: `retry-${id}`, calls: failing(calls, at, retry), ending: 'done' };
  });
  const rolledBack = calls.flatMap(({ id }, at): Path[] => {
    const undos = steps.slice(0, at).flatMap(({ undo }) => undo ?? []);
    const made = failing(calls.slice(0, at + 1), at, t.rollBack);
    return undos.length > 0
      ? [{ name: `roll-back-${id}`, calls: [...made, ...undos.reverse()], ending: 'rolledBack' }]
      : [];
  });
  const longest = rolledBack.at(-1)?.calls ?? [];
  const ofUndos = longest.flatMap(({ id, undoes }, at): Path[] => {
    if (undoes === undefined) return [];
    return [
      { name: `retry-undo-${id}`, calls: failing(longest, at, retry), ending: 'rolledBack' },
      { name: `skip-undo-${id}`, calls: failing(longest, at, t.skipUndo), ending: 'partlyRolledBack' },
    ];
  });
  return [{ name: 'done', calls, ending: 'done' }, ...retried, ...rolledBack, ...ofUndos];
}

function failing(calls: ExpectedCall[], index: number, failsUntil: string): ExpectedCall[] {
  return calls.map((call, at) => (at === index ? { ...call, failsUntil } : call));
}
