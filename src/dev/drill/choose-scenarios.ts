import { SetupError } from '../../lib/errors.ts';
import { readConfigFile } from '../../wiring/config.ts';
import { runbookDrill } from './runbook/scenarios.ts';
import { BUILT_IN_RUNBOOK, builtInScenarios, readScenario, type Scenario } from './scenario.ts';

/** The other ways through it differ only in which step fails, and would crowd the other scenarios out of a sample. */
const BUILT_IN_PATHS = ['done', 'retry-install', 'roll-back-check'];

/** `words` are the names of scenarios, or with a runbook its values. `tell` hears what was decided for the user. */
export async function chooseScenarios(
  words: string[],
  runbook: string | undefined,
  tell: (line: string) => void,
): Promise<Scenario[]> {
  if (runbook === undefined) {
    const names = words.length > 0 ? words : builtInScenarios();
    const read = names.map((name) =>
      name === BUILT_IN_RUNBOOK.name ? builtInRuns() : readScenario(name, process.env),
    );
    return (await Promise.all(read)).flat();
  }
  const given = Object.fromEntries(words.map(assignmentIn));
  const { scenarios, values, leftOut } = await runbookDrill(readConfigFile(process.env), runbook, given);
  const shown = Object.entries(values).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  tell(`Playing ${[runbook, ...shown].join(' ')} against stand-ins. None of its real tools is called.`);
  if (leftOut.length > 0) tell(`Left out by their conditions: ${leftOut.join(', ')}.`);
  return scenarios;
}

async function builtInRuns(): Promise<Scenario[]> {
  const { name, config } = BUILT_IN_RUNBOOK;
  const { scenarios } = await runbookDrill(readConfigFile({ ERRAND_CONFIG: config }), name, {});
  return scenarios.filter((scenario) => BUILT_IN_PATHS.some((path) => scenario.name === `${name}/${path}`));
}

function assignmentIn(word: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(word) ?? [];
  if (name && value) return [name, value];
  throw new SetupError(`With --runbook, write each value as name=value, and name no scenario. "${word}" is not that.`);
}
