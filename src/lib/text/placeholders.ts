/** `{env}`, or a path such as `{labels.instance}`. `{{env}}` is those very characters, with one pair of braces. */
const PLACEHOLDER = /\{\{([\p{L}_][\p{L}\p{N}_.-]*)\}\}|\{([\p{L}_][\p{L}\p{N}_-]*(?:\.[\p{L}\p{N}_-]+)*)\}/gu;

/** The names that a text, or any text inside a list or a map, stands for. */
export function placeholdersIn(value: unknown): string[] {
  if (typeof value === 'string') return [...value.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name ?? []);
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(placeholdersIn) : [];
}

/** The name, if the value is one placeholder and nothing else. */
export function solePlaceholder(value: unknown): string | undefined {
  const [name] = placeholdersIn(value);
  return value === `{${name}}` ? name : undefined;
}

/** What is put in is never read for placeholders itself. */
export function fillText(text: string, lookUp: (name: string) => unknown): string {
  return text.replace(PLACEHOLDER, (_whole, escaped: string | undefined, name: string) => {
    if (escaped) return `{${escaped}}`;
    const value = lookUp(name) ?? '';
    return typeof value === 'object' ? JSON.stringify(value) : String(value);
  });
}

/** A value that is one placeholder keeps its type. The keys of a map are left as they are. */
export function fillValue(value: unknown, lookUp: (name: string) => unknown): unknown {
  const name = solePlaceholder(value);
  if (name) return lookUp(name);
  if (typeof value === 'string') return fillText(value, lookUp);
  if (Array.isArray(value)) return value.map((item) => fillValue(item, lookUp));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillValue(item, lookUp)]));
}

/** What lies at a path such as `labels.instance` or `commits.0.id`. */
export function valueAt(root: unknown, path: string): unknown {
  const step = (node: unknown, key: string): unknown =>
    typeof node === 'object' && node !== null && Object.hasOwn(node, key)
      ? (node as Record<string, unknown>)[key]
      : undefined;
  return path.split('.').reduce(step, root);
}
