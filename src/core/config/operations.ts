import { z } from 'zod';
import { positive, section, text } from '../../lib/settings-fields.ts';

/** A task's row holds its request's key, and Slack may deliver an event again for a day. */
const MIN_TASK_DAYS = 7;
const MAX_DAYS = 36_500;

function days(least: number, example: number): z.ZodType<number | 'forever'> {
  const error = `must be "forever" or a number of days from ${least} to ${MAX_DAYS}, such as ${example}`;
  const number = positive(example).pipe(z.number().min(least, error).max(MAX_DAYS, error));
  return z.union([z.literal('forever'), number], { error });
}

const retention = section({
  traceDays: days(1, 30).default(30),
  taskDays: days(MIN_TASK_DAYS, 365).default('forever'),
});

export type Retention = z.output<typeof retention>;

export function operationSettings() {
  return {
    retention: retention.prefault({}),
    metrics: section({
      token: text.regex(/^\S{16,}$/, 'must be at least 16 characters, with no space').optional(),
    }).prefault({}),
  };
}
