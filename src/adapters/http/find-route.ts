/** The segments that a route's `:name` parts stood for, not decoded. */
export type Params = Record<string, string>;

/** A route with no parameter wins over one with. */
export function findRoute<Handler>(
  routes: Record<string, Handler>,
  wanted: string,
): { handler: Handler; params: Params } | null {
  const exact = wanted.includes('/:') ? undefined : routes[wanted];
  if (exact) return { handler: exact, params: {} };
  const given = wanted.split('/');
  for (const [route, handler] of Object.entries(routes)) {
    const parts = route.split('/');
    const fits = (part: string, index: number): boolean =>
      part.startsWith(':') ? given[index] !== '' : part === given[index];
    if (parts.length !== given.length || !parts.every(fits)) continue;
    const named = parts.flatMap((part, index) => (part.startsWith(':') ? [[part.slice(1), given[index]]] : []));
    return { handler, params: Object.fromEntries(named) };
  }
  return null;
}
