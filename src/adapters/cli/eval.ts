import { type Command, Option } from 'commander';
import { SetupError } from '../../lib/errors.ts';

interface EvalOptions {
  corpus?: string;
  json?: boolean;
  tasks?: boolean | string[];
}

export function registerEval(program: Command): void {
  program
    .command('eval')
    .description('measure the language rules on a labelled corpus, against their targets; or a model on task scenarios')
    .addOption(new Option('--corpus <dir>', 'the folder that holds dates/ and intents/').env('ERRAND_CORPUS'))
    .option('--tasks [names...]', 'run the task scenarios, or those named, on ERRAND_MODEL; this spends tokens')
    .option('--json', 'print the figures as JSON')
    .action(async ({ corpus, json, tasks }: EvalOptions, command: Command) => {
      if (tasks) return (await import('./eval-tasks.ts')).evaluateTasks(tasks === true ? [] : tasks, json ?? false);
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
