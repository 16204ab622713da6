import { appendFileSync } from 'node:fs';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { chooseScenarios } from './choose-scenarios.ts';
import { runDrill } from './drill.ts';
import { FAULTS, isShared } from './faults.ts';
import type { Fault } from './play.ts';
import { Progress } from './progress.ts';
import { formatReport, reportOn } from './report.ts';
import { Template } from './stage/template.ts';

/** A runbook has thousands of pairs of a fault and a point. */
const RUNBOOK_TASKS = 100;

export interface DrillFlags {
  runbook?: string;
  postgres?: string;
  faults?: string;
  at?: string;
  tasks?: number;
  seed: number;
  parallel: number;
  patience: number;
  log?: string;
  json?: boolean;
}

/** Progress goes to standard error and the report to standard output. Tells whether all six counts were zero. */
export async function drill(named: string[], flags: DrillFlags, signal: AbortSignal): Promise<boolean> {
  const { postgres, seed, parallel, at = '' } = flags;
  const tasks = flags.tasks ?? (flags.runbook !== undefined && at === '' ? RUNBOOK_TASKS : undefined);
  const faults = chooseFaults(flags);
  const scenarios = await chooseScenarios(named, flags.runbook, console.error);
  const log = logTo(flags.log);
  const database = postgres ? 'postgres' : 'embedded';
  const template = new Template();
  const progress = new Progress(console.error);

  console.error(
    `Drilling ${scenarios.map(({ name }) => name).join(', ')} on a scratch ${database} database, seed ${seed}.`,
  );
  const outcomes = await runDrill({
    ...{ scenarios, faults, at, tasks, seed, parallel, postgres, signal, log },
    patienceMs: flags.patience * 1000,
    progress,
    template,
  }).finally(() => {
    progress.stop();
    template.remove();
  });
  const report = reportOn(outcomes, { seed, database, seconds: progress.seconds });
  console.log(flags.json ? JSON.stringify(report) : `\n${formatReport(report)}`);
  if (report.failures.length > 0) return false;
  const wanted = tasks ?? 1;
  if (report.total.faulted >= wanted) return true;
  throw new SetupError(
    `Faults struck only ${report.total.faulted} of ${wanted} runs. Do the points differ from run to run?`,
  );
}

function chooseFaults({ faults, postgres }: DrillFlags): Fault[] {
  const possible = (fault: Fault): boolean => postgres !== undefined || !(isShared(fault) && fault.needsPostgres);
  if (faults === undefined) return FAULTS.filter(possible);
  return [...new Set(faults.split(',').map((name) => name.trim()))].map((name) => {
    const fault = FAULTS.find((known) => known.name === name);
    if (!fault)
      throw new SetupError(
        `--faults: there is no "${name}". Choose from ${FAULTS.map((known) => known.name).join(', ')}.`,
      );
    if (possible(fault)) return fault;
    throw new SetupError(`--faults: ${name} needs --postgres. The embedded database restarts with every kill.`);
  });
}

function logTo(path: string | undefined): (text: string) => void {
  if (path === undefined) return () => {};
  try {
    appendFileSync(path, '');
  } catch (error) {
    throw new SetupError(`--log: cannot write to ${path} (${messageOf(error)}).`);
  }
  return (text) => appendFileSync(path, text);
}
