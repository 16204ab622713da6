import type {
  ExperimentInput,
  ExperimentOutput,
  ExperimentToolName,
} from '../../../servers/experiments/contract/tools.ts';
import type { Reader } from '../../core/types/workflow.ts';

/** A typed call to the `experiments` server. */
export async function callExperiments<Name extends ExperimentToolName>(
  reader: Reader,
  name: Name,
  args: ExperimentInput<Name>,
): Promise<ExperimentOutput<Name>> {
  const given = Object.entries(args).filter(([, value]) => value !== undefined);
  return (await reader.call(`experiments.${name}`, Object.fromEntries(given))).output as ExperimentOutput<Name>;
}
