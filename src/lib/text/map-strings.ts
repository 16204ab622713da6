/** A copy of a JSON value with every string changed. `key` names the field that holds it, or holds its list. */
export function mapStrings<Value>(value: Value, change: (text: string, key: string) => string, key = ''): Value {
  if (typeof value === 'string') return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, key)) as Value;
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  const entries = Object.entries(value).map(([name, item]) => [name, mapStrings(item, change, name)]);
  return Object.fromEntries(entries);
}
