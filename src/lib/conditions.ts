import { z } from 'zod';

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const oneOrMore = z.union([scalar, z.array(scalar).min(1)]);

const test = z.union(
  [
    oneOrMore,
    z
      .strictObject({
        not: oneOrMore.optional(),
        above: z.number().optional(),
        below: z.number().optional(),
        contains: z.string().optional(),
      })
      .refine((given) => Object.keys(given).length > 0),
  ],
  { error: 'must be a value, a list of values, or one of {not: …}, {above: …}, {below: …} and {contains: …}' },
);

/** Names of values, each with what it must be. All must hold. */
export const conditionsSchema = z.record(z.string(), test, { error: 'must map names to values, such as {env: prod}' });

export type Conditions = z.output<typeof conditionsSchema>;
export type Test = z.output<typeof test>;

/** Case and the space around a text do not count, so that "Prod" cannot slip past a rule for "prod". */
function plain(value: unknown): string {
  return String(value ?? '')
    .trim()
    .toLowerCase();
}

export function holds(conditions: Conditions | undefined, lookUp: (name: string) => unknown): boolean {
  return Object.entries(conditions ?? {}).every(([name, wanted]) => passes(wanted, lookUp(name)));
}

/** A list passes if any of its items does. */
function passes(wanted: Test, value: unknown): boolean {
  if (Array.isArray(value)) return value.some((item) => passes(wanted, item));
  const isAmong = (allowed: unknown): boolean => [allowed].flat().map(plain).includes(plain(value));
  if (typeof wanted !== 'object' || Array.isArray(wanted)) return isAmong(wanted);
  const { not, above, below, contains } = wanted;
  const number = plain(value) === '' ? Number.NaN : Number(value);
  return (
    (not === undefined || !isAmong(not)) &&
    (above === undefined || number > above) &&
    (below === undefined || number < below) &&
    (contains === undefined || plain(value).includes(plain(contains)))
  );
}
