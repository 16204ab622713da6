// Planning takes as long as running for Errand's short statements, so each is prepared once on each connection.
import { fingerprint } from '../../lib/ids.ts';

/**
 * A plan is kept while its tables grow, so it must use indexes even if they were tiny when it was made. A scan that
 * cannot be avoided then looks so costly that it would be compiled, and given worker processes, however small it is.
 */
export const PLANNER_SETTINGS = `set plan_cache_mode = force_generic_plan; set enable_seqscan = off;
  set jit = off; set max_parallel_workers_per_gather = 0`;

const ONE_QUERY = /^\s*(?:with|select|insert|update|delete)\b[^;]*$/i;
const MAX_PREPARED = 300;
const names = new Map<string, string>();

/** The name to prepare a statement under. With none, it is planned each time. */
export function preparedName(text: string): string | undefined {
  if (!names.has(text) && names.size < MAX_PREPARED && ONE_QUERY.test(text)) names.set(text, fingerprint(text));
  return names.get(text);
}
