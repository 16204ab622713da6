import type { Feature } from '../core/features/feature.ts';
import { RULE_ORDER, type RuledFeature } from '../core/routing/built-in.ts';
import { reply } from '../core/routing/reply.ts';
import type { Parts } from '../core/services.ts';
import { adminFeature } from './admin/index.ts';
import { agentsFeature } from './assistant/index.ts';
import { skills } from './assistant/skills.ts';
import { consoleFeature } from './console/index.ts';
import { documentsFeature } from './documents/index.ts';
import { draftsFeature } from './drafts/index.ts';
import { experimentsFeature } from './experiments/index.ts';
import { memoryFeature } from './memory/index.ts';
import { schedulesFeature } from './schedules/index.ts';
import { status } from './status/status.ts';
import { tasks } from './status/tasks.ts';
import { templatesFeature } from './templates/index.ts';
import { todoFeature } from './todos/index.ts';
import { tokensFeature } from './tokens/index.ts';
import { toolsFeature } from './tools/index.ts';

/** Help lists the `added` features too. */
export function builtInFeatures(parts: Parts, added: Feature[]): Feature[] {
  const ruled: Record<RuledFeature, Feature> = {
    schedules: { ...schedulesFeature(parts), wraps: true },
    templates: { ...templatesFeature(parts), wraps: true },
    tools: toolsFeature(parts),
    memory: memoryFeature(parts),
    drafts: draftsFeature(parts),
    documents: documentsFeature(parts),
    experiments: experimentsFeature(parts),
  };
  const features: Feature[] = [
    adminFeature(parts),
    todoFeature(parts),
    ...RULE_ORDER.map((name) => ruled[name]),
    agentsFeature(parts),
    tokensFeature(parts),
    consoleFeature(parts),
  ];
  return [
    ...features,
    { workflows: [reply([...features, ...added]), skills(parts.skills), status(parts.db), tasks(parts.db)] },
  ];
}
