import type { Evals } from '../../console/contract.ts';
import { saveEval } from '../../dev/evals/saved.ts';
import { messageOf } from '../../lib/errors.ts';
import { readSettings } from '../../wiring/config.ts';
import { dataFolder } from './data-folder.ts';

/** For the console. The results have been printed, so failing to keep them does not fail the command. */
export async function keepEval<Kind extends keyof Evals>(kind: Kind, results: NonNullable<Evals[Kind]>): Promise<void> {
  try {
    await saveEval(dataFolder(readSettings(process.env)), kind, results);
  } catch (error) {
    console.error(`The results were not saved for the console: ${messageOf(error)}`);
  }
}
