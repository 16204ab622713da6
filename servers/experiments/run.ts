import type { Point, ReadProblem, RunSummary } from './contract/experiment.ts';

/** One metric of one run. A long curve is thinned, but its marks are exact. */
export interface Series {
  name: string;
  key: string;
  points: Point[];
  lowest: Point | null;
  highest: Point | null;
  /** The first value that was not finite. */
  broke: Point | null;
  final: string | null;
}

export interface LogExcerpt {
  source: string;
  tail: string[];
  notable: { line: number; text: string }[];
  totalLines: number;
}

/** What a file says of a run. It survives JSON. */
export interface RunData {
  /** Null when the file holds one run, which its path then names. */
  name: string | null;
  aliases: string[];
  format: 'log' | 'table' | 'json' | 'mlflow' | 'events';
  state: 'finished' | 'unfinished' | 'failed' | 'unknown';
  failure: string | null;
  axis: RunSummary['axis'];
  series: Series[];
  params: Record<string, string>;
  resources: Record<string, string>;
  /** Seconds that each step took, in order. */
  pace: number[];
  durationSeconds: string | null;
  parameterCount: string | null;
  commit: string | null;
  log: LogExcerpt | null;
  /** It had more metrics than a run may keep. */
  isCut?: boolean;
  /** What tells it from others of its name in its file, such as the data set or the seed. */
  conditions?: Record<string, string>;
  /** A fold of a cross-validation whose result the file states. That result is compared, and the fold is not. */
  isSummedUp?: boolean;
}

export interface Run extends RunData {
  id: string;
  name: string;
  project: string | null;
  source: string;
  updatedAt: string;
  /** What it belongs with, more narrowly than its project: the message that it was sent in, or an MLflow experiment. */
  group?: string;
  /** The folder of a run whose file has a usual name, or the path of any other, without an extension. */
  location?: { key: string; isNamed: boolean };
  /** Metrics of its other files, which count epochs where it counts steps, or the other way round. */
  offAxis?: string[];
  /** Where a listing holds only last values, these fetch the rest. */
  fetchWhole?(): Promise<Run>;
  fetchLog?(): Promise<LogExcerpt | null>;
}

export const UPLOAD_PREFIX = 'upload-';

export function isUpload({ id }: Run): boolean {
  return id.startsWith(UPLOAD_PREFIX);
}

export interface Found<Item = Run> {
  runs: Item[];
  problems: ReadProblem[];
}

export class Unreadable extends Error {
  override readonly name = 'Unreadable';
  readonly code: ReadProblem['code'];

  constructor(code: ReadProblem['code'], detail = '') {
    super(detail);
    this.code = code;
  }
}
