import type { EXPERIMENT_TOOLS } from '../../../servers/experiments/contract/tools.ts';
import { typedCall } from '../../index.ts';

export const callExperiments = typedCall<typeof EXPERIMENT_TOOLS>({ prefix: 'experiments.' });
