import type { Ask } from './ask.ts';

export const TOKEN_SCOPES = ['read', 'ask', 'todos', 'metrics', 'approve', 'publish'] as const;
export type TokenScope = (typeof TOKEN_SCOPES)[number];

/** Approving and publishing are granted only by name. */
export const DEFAULT_SCOPES: TokenScope[] = ['read', 'ask', 'todos', 'metrics'];
export const DEFAULT_TOKEN_DAYS = 90;
export const MAX_TOKEN_DAYS = 3650;

/** Their answers show the task, so they cannot go without `read`. */
const NEED_READ: TokenScope[] = ['ask', 'approve', 'publish'];

/** The scopes that a token gets when these are named, in the usual order. */
export function grantedScopes(named: readonly string[]): TokenScope[] {
  const reads = NEED_READ.some((scope) => named.includes(scope));
  return TOKEN_SCOPES.filter((scope) => named.includes(scope) || (scope === 'read' && reads));
}

/** `held` is undefined for a request that no token made. */
export function lacksScope(held: TokenScope[] | undefined, scope: TokenScope): boolean {
  return held !== undefined && !held.includes(scope);
}

/**
 * Whether an answer lets a guarded call go ahead, and does more than say what was meant. A hook's question is such a
 * guard, except on the person's own to-dos.
 */
export function isApproval({ kind, key }: Pick<Ask, 'kind' | 'key'>): boolean {
  return kind !== 'question' || (/^\d+:hook:/.test(key) && !/:\d+:todos\.\w+:/.test(key));
}
