import { type Command, Option } from 'commander';
import { SetupError } from '../../lib/errors.ts';

interface EvalOptions {
  corpus?: string;
  cases?: string;
  json?: boolean;
  tasks?: boolean | string[];
}

async function scoreCases(file: string, json: boolean): Promise<void> {
  const { formatReport } = await import('../../dev/evals/report.ts');
  const report = await (await import('../../dev/evals/workplace.ts')).evaluateWorkplace(file);
  const faults = report.faults.map(
    ({ verdict, text, writes, answer }) =>
      `${verdict}: ${text}\n  ${JSON.stringify(writes.length > 0 ? writes : answer)}`,
  );
  process.stdout.write(`${json ? JSON.stringify(report) : [...faults, formatReport(report)].join('\n')}\n`);
  if (!report.met) process.exitCode = 1;
}

export function registerEval(program: Command): void {
  program
    .command('eval')
    .description('measure the language rules on a labelled corpus, against their targets; or a model on task scenarios')
    .addOption(new Option('--corpus <dir>', 'the folder that holds dates/ and intents/').env('ERRAND_CORPUS'))
    .option('--cases <file>', 'say these messages to a whole bot with no model, and judge what it writes')
    .option('--tasks [names...]', 'run the task scenarios, or those named, on ERRAND_MODEL; this spends tokens')
    .option('--json', 'print the figures as JSON')
    .action(async ({ corpus, cases, json, tasks }: EvalOptions, command: Command) => {
      if (tasks) return (await import('./eval-tasks.ts')).evaluateTasks(tasks === true ? [] : tasks, json ?? false);
      if (cases) return scoreCases(cases, json ?? false);
      if (!corpus) return command.error('error: name the corpus folder with --corpus or ERRAND_CORPUS');
      const { evaluateLanguage, formatReport, loadCorpus } = await import('../../dev/evals/index.ts');
      const rows = await loadCorpus(corpus).catch((error: unknown) => {
        if (error instanceof SetupError) command.error(`error: ${error.message}`);
        throw error;
      });
      const report = await evaluateLanguage(rows);
      process.stdout.write(`${json ? JSON.stringify(report) : formatReport(report)}\n`);
      await (await import('./keep-eval.ts')).keepEval('language', { at: new Date().toISOString(), ...report });
      if (!report.met) process.exitCode = 1;
    });
}
