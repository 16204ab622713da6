import type { Ask } from '../types/ask.ts';

/** `held` is undefined for a request that no token made. */
export function lacksScope(held: string[] | undefined, scope: string): boolean {
  return held !== undefined && !held.includes(scope);
}

/** Whether an answer lets a guarded call go ahead. A hook's question is such a guard, unless it only `clarifies`. */
export function isApproval({ kind, key, question }: Pick<Ask, 'kind' | 'key' | 'question'>): boolean {
  if (kind === 'sign_in') return false;
  return kind !== 'question' || (/^\d+:hook:/.test(key) && !question.clarifies);
}
