import type { FeatureDefinition } from '../index.ts';
import { adminFeature } from './admin/index.ts';
import { assistantFeature } from './assistant/index.ts';
import { consoleFeature } from './console/index.ts';
import { documentsFeature } from './documents/index.ts';
import { draftsFeature } from './drafts/index.ts';
import { experimentsFeature } from './experiments/index.ts';
import { followThroughFeature } from './follow-through/index.ts';
import { followUpsFeature } from './follow-ups/index.ts';
import { memoryFeature } from './memory/index.ts';
import { nearMissesFeature } from './near-misses/index.ts';
import { rotasFeature } from './rotas/index.ts';
import { runbooksFeature } from './runbooks/index.ts';
import { schedulesFeature } from './schedules/index.ts';
import { statusFeature } from './status/index.ts';
import { teamFeature } from './team/index.ts';
import { templatesFeature } from './templates/index.ts';
import { todosFeature } from './todos/index.ts';
import { tokensFeature } from './tokens/index.ts';
import { toolsFeature } from './tools/index.ts';
import { webhooksFeature } from './webhooks/index.ts';

/** In the order in which their rules are tried, and their help is shown. */
export const BUILT_IN_FEATURES: FeatureDefinition[] = [
  followUpsFeature,
  nearMissesFeature,
  todosFeature,
  followThroughFeature,
  statusFeature,
  adminFeature,
  rotasFeature,
  schedulesFeature,
  templatesFeature,
  runbooksFeature,
  toolsFeature,
  teamFeature,
  webhooksFeature,
  memoryFeature,
  draftsFeature,
  documentsFeature,
  experimentsFeature,
  assistantFeature,
  tokensFeature,
  consoleFeature,
];
