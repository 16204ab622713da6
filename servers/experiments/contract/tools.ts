import { z } from 'zod';
import type { Risk } from '../../../src/core/types/tool.ts';
import {
  chartSchema,
  comparisonSchema,
  findingSchema,
  problemSchema,
  runHeadSchema,
  runSchema,
  unjudgedSchema,
} from './experiment.ts';

export const MAX_REPORTED_RUNS = 100;
export const MAX_UPLOAD_BYTES = 200_000_000;
/** TensorBoard knows its own files by this word too. */
export const EVENT_FILE = /tfevents(?![^/]*\.(?:csv|json|zip|gz)$)[^/]*$/i;

const name = z.string().trim().min(1).max(1000);
const run = name.describe("A run's name or id. The start of a name will do, such as DIN for DIN_kuaivideo_x1");
const project = name.optional().describe('Only this MLflow experiment or subfolder');
const baseline = name
  .optional()
  .describe("The baseline's name, file or id. By default, one among the run's own uploads or project");
const usualBaseline = name.optional().describe('What that default is called, in place of the configured name');
const unjudged = z.array(unjudgedSchema).describe('Metrics of which a lack of findings says nothing');
const metrics = z.array(name).max(50).optional().describe('The metrics that matter: put first, and flagged if missing');
const problems = z.array(problemSchema).describe('What could not be read');

function read<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(
  description: string,
  input: Input,
  output: Output,
) {
  return { description, risk: 'read' as Risk, input: z.object(input), output: z.object(output) };
}

/** The contract of the `experiments` server, shared with the workflows that call it. */
export const EXPERIMENT_TOOLS = {
  runs: read(
    'List training runs, the latest first.',
    { project, limit: z.int().min(1).max(1000).default(50).describe('How many to return') },
    { runs: z.array(runHeadSchema), total: z.int(), problems },
  ),
  report: read(
    "Today's runs, each compared with its baseline, and what is wrong with them.",
    {
      since: z.iso.datetime({ offset: true }).optional().describe('Runs active after this; the last 24 h by default'),
      runs: z.array(run).max(MAX_REPORTED_RUNS).optional().describe('These runs, whenever they were active'),
      project,
      baseline,
      usualBaseline,
      metrics,
    },
    {
      scope: z.enum(['active', 'latest', 'named']).describe('`latest`: none was active, so these are the latest'),
      runs: z.array(
        runSchema.omit({ params: true }).extend({
          isBaseline: z.boolean(),
          unjudged,
          uncompared: z
            .enum(['summed_up', 'unmatched'])
            .optional()
            .describe('It is a fold of a result that is compared; no one run of the baseline has its data set or seed'),
          comparison: comparisonSchema.omit({ changedParams: true }).nullable(),
        }),
      ),
      omitted: z.int().describe(`How many runs past the first ${MAX_REPORTED_RUNS} were not examined`),
      findings: z.array(findingSchema).describe('The gravest first'),
      missingBaseline: z.string().nullable().describe('The baseline that was asked for, if no run has that name'),
      charts: z.array(chartSchema),
      problems,
    },
  ),
  metrics: read(
    "A run's final, best and last metrics, with its parameters, speed, size, resources and commit.",
    { run, project },
    { run: runSchema },
  ),
  compare: read(
    'Compare a run with the baseline, and say what is wrong with it.',
    { run, project, baseline, usualBaseline, metrics },
    {
      run: runSchema,
      baseline: runSchema.nullable().describe('Null if there is none, or if the run is the baseline'),
      comparison: comparisonSchema.nullable(),
      findings: z.array(findingSchema),
      unjudged,
    },
  ),
  log: read(
    "An excerpt of a run's training log: its last lines, and its first errors, warnings and NaNs.",
    { run, project, lines: z.int().min(1).max(200).default(40).describe('How many of the last lines') },
    {
      run: z.string(),
      source: z.string().nullable().describe('Null when the run has no log'),
      text: z.string().describe('The last lines'),
      notable: z.array(z.object({ line: z.int(), text: z.string() })),
      totalLines: z.int(),
    },
  ),
  upload: {
    description: 'Read the runs in a file that the caller sent to Errand in Slack, and keep them for the other tools.',
    risk: 'write' as Risk,
    input: z.object({ file: name.describe("The file's id in Slack") }),
    output: z.object({ runs: z.array(runHeadSchema), problems }),
  },
};

export type ExperimentToolName = keyof typeof EXPERIMENT_TOOLS;
export type ExperimentInput<Name extends ExperimentToolName> = z.input<(typeof EXPERIMENT_TOOLS)[Name]['input']>;
export type ExperimentArguments<Name extends ExperimentToolName> = z.output<(typeof EXPERIMENT_TOOLS)[Name]['input']>;
export type ExperimentOutput<Name extends ExperimentToolName> = z.output<(typeof EXPERIMENT_TOOLS)[Name]['output']>;
export type Report = ExperimentOutput<'report'>;
export type ReportedRun = Report['runs'][number];
