import { z } from 'zod';

const RUN_STATUSES = ['finished', 'running', 'stalled', 'failed', 'unknown'] as const;
export const DIRECTIONS = ['up', 'down'] as const;

const digits = z.string().describe("A number in the source's own digits, or NaN, Infinity or -Infinity");
const pointSchema = z.object({ value: digits, step: z.number() });

export const metricSchema = z.object({
  name: z.string(),
  direction: z.enum(DIRECTIONS).nullable().describe('Which way is better; null if that is not known'),
  kind: z.enum(['quality', 'speed', 'other']),
  final: digits.nullable().describe('The result that the source states for the whole run, such as a test evaluation'),
  best: pointSchema.nullable().describe('The best value logged during training'),
  last: pointSchema.nullable().describe('The latest value logged during training'),
});

export const runHeadSchema = z.object({
  id: z.string().describe('Unlike a name, no two runs share it'),
  name: z.string(),
  project: z.string().nullable(),
  source: z.string().describe('The file, the upload or the MLflow page that it was read from'),
  status: z.enum(RUN_STATUSES).describe('`unknown` where the source does not say whether the run has ended'),
  updatedAt: z.string(),
});

export const runSchema = runHeadSchema.extend({
  axis: z.enum(['step', 'epoch']).describe('What each `step` counts'),
  metrics: z.array(metricSchema).describe('The most telling first'),
  params: z.record(z.string(), z.string()),
  speed: z.object({
    secondsPerStep: digits.nullable().describe('For one step or epoch, as `axis` says: the median, from timestamps'),
    durationSeconds: digits.nullable(),
  }),
  parameterCount: digits.nullable(),
  resources: z.record(z.string(), z.string()).describe('Devices, memory and compute, as the source names them'),
  commit: z.string().nullable(),
  hasLog: z.boolean(),
});

const sideSchema = z.object({
  value: digits,
  basis: z.enum(['final', 'best', 'last', 'step', 'median']).describe('`step`: unfinished, so taken at the same step'),
  step: z.number().nullable(),
});

const differenceSchema = z.object({
  metric: z.string(),
  run: sideSchema,
  baseline: sideSchema,
  difference: z.string().nullable().describe('Run minus baseline, signed; null if either is not finite'),
  percent: z.string().nullable().describe('The difference as a share of the baseline, such as +0.46%'),
  verdict: z.enum(['better', 'same', 'worse', 'unjudged']).describe('`same` is within the tolerance'),
});

export const comparisonSchema = z.object({
  baseline: z.string(),
  baselineId: z.string(),
  baselineSource: z.string().describe('The file or the MLflow page that the baseline was read from'),
  otherBaselines: z.array(z.string()).optional().describe('Runs that answer to the name as well as the baseline does'),
  metrics: z.array(differenceSchema),
  speed: z.array(differenceSchema).describe('seconds_per_step or seconds_per_epoch, and the logged speeds'),
  parameterCount: differenceSchema.nullable(),
  missing: z.array(z.string()).describe('Metrics that the baseline has and the run lacks'),
  changedParams: z.array(z.object({ name: z.string(), run: z.string().nullable(), baseline: z.string().nullable() })),
});

const about = { run: z.string(), runId: z.string(), axis: runSchema.shape.axis };
const others = z.array(z.string()).describe('Further metrics that did the same');
const rise = { ...about, metric: z.string(), best: pointSchema, last: pointSchema, others };

export const findingSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('not_finite'), ...about, metric: z.string(), at: pointSchema, others }),
  z.object({ kind: z.literal('failed'), ...about, cause: z.string().nullable() }),
  z.object({ kind: z.literal('diverged'), ...rise }),
  z.object({ kind: z.literal('stuck'), ...about, metric: z.string(), from: z.number(), others }),
  z.object({ kind: z.literal('stalled'), ...about, since: z.string() }),
  z.object({ kind: z.literal('regression'), ...about, baseline: z.string(), differences: z.array(differenceSchema) }),
  z.object({ kind: z.literal('overfitting'), ...rise }),
  z.object({ kind: z.literal('slowdown'), ...about, baseline: z.string(), difference: differenceSchema }),
  z.object({ kind: z.literal('slowing'), ...about, metric: z.string(), early: digits, late: digits }),
  z.object({ kind: z.literal('missing'), ...about, metrics: z.array(z.string()) }),
]);

export const unjudgedSchema = z.object({
  metric: z.string(),
  reason: z
    .enum(['direction', 'too_few', 'negative', 'axis', 'timing'])
    .describe(
      'Which way is better is unknown; too few values and no baseline; below zero; in a file that counts otherwise; the speed of an evaluation',
    ),
});

/** A workbook is held whole, since its index is at its end. */
export const WORKBOOK_LIMITS = { megabytes: 10, unpackedMegabytes: 50 };

const READ_PROBLEMS = [
  'empty',
  'binary',
  'spreadsheet',
  'encrypted_workbook',
  'damaged_workbook',
  'large_workbook',
  'hidden_sheet',
  'not_calculated',
  'too_large',
  'bad_json',
  'bad_csv',
  'bad_value',
  'no_header',
  'repeated_heading',
  'several_starts',
  'no_metrics',
  'too_many',
  'too_many_metrics',
  'long_name',
  'too_intricate',
  'damaged',
  'more_metrics',
  'superseded',
  'passed_over',
  'unreadable',
  'unreachable',
] as const;

export const problemSchema = z.object({
  source: z.string(),
  code: z.enum(READ_PROBLEMS),
  detail: z.string().describe("The line, the value, the limit or the system's own words"),
});

export const chartSchema = z.object({
  metric: z.string(),
  axis: runSchema.shape.axis.nullable().describe('Null when each run has one result and no curve'),
  lines: z.array(
    z.object({
      run: z.string(),
      isBaseline: z.boolean(),
      points: z.array(z.object({ step: z.number(), value: z.number() })),
      result: digits,
      brokeAt: z.number().nullable().describe('The first step whose value was not finite'),
    }),
  ),
});

export type RunStatus = (typeof RUN_STATUSES)[number];
export type Direction = (typeof DIRECTIONS)[number];
export type Point = z.infer<typeof pointSchema>;
export type Metric = z.infer<typeof metricSchema>;
export type RunHead = z.infer<typeof runHeadSchema>;
export type RunSummary = z.infer<typeof runSchema>;
export type Side = z.infer<typeof sideSchema>;
export type Difference = z.infer<typeof differenceSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Unjudged = z.infer<typeof unjudgedSchema>;
export type ReadProblem = z.infer<typeof problemSchema>;
export type Chart = z.infer<typeof chartSchema>;
