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
