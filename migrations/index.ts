import type { Migration } from 'kysely/migration';
import * as tasks from './0001-tasks.ts';
import * as todos from './0002-todos.ts';
import * as tokens from './0003-tokens.ts';
import * as models from './0004-models.ts';
import * as memory from './0005-memory.ts';
import * as schedules from './0006-schedules.ts';
import * as experiments from './0007-experiments.ts';
import * as drafts from './0008-drafts.ts';
import * as audit from './0009-audit.ts';
import * as accessTables from './0010-access.ts';
import * as consoleTables from './0011-console.ts';
import * as operationsTables from './0012-operations.ts';
import * as delivery from './0013-delivery.ts';
import * as safeDefaults from './0014-safe-defaults.ts';
import * as textParts from './0015-text-parts.ts';
import * as lanes from './0016-lanes.ts';
import * as featureValues from './0017-feature-values.ts';
import * as teams from './0018-teams.ts';
import * as agentReplies from './0019-agent-replies.ts';
import * as streams from './0020-streams.ts';
import * as followThrough from './0021-follow-through.ts';
import * as tracedFigures from './0022-traced-figures.ts';
import * as logins from './0023-logins.ts';

/** Listed here, not read from the folder, so that the built package finds them too. Never edit a released one. */
export const migrations: Record<string, Migration> = {
  '0001-tasks': tasks,
  '0002-todos': todos,
  '0003-tokens': tokens,
  '0004-models': models,
  '0005-memory': memory,
  '0006-schedules': schedules,
  '0007-experiments': experiments,
  '0008-drafts': drafts,
  '0009-audit': audit,
  '0010-access': accessTables,
  '0011-console': consoleTables,
  '0012-operations': operationsTables,
  '0013-delivery': delivery,
  '0014-safe-defaults': safeDefaults,
  '0015-text-parts': textParts,
  '0016-lanes': lanes,
  '0017-feature-values': featureValues,
  '0018-teams': teams,
  '0019-agent-replies': agentReplies,
  '0020-streams': streams,
  '0021-follow-through': followThrough,
  '0022-traced-figures': tracedFigures,
  '0023-logins': logins,
};
