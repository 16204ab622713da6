import { messageOf, SetupError } from '../../lib/errors.ts';
import { rightsHooks } from '../access/hooks.ts';
import type { Group } from '../access/people-in.ts';
import { emptyResult } from '../hooks/empty-result.ts';
import { guardrailHooks } from '../hooks/guardrails.ts';
import { replyWorkflow } from '../routing/reply.ts';
import type { Services } from '../services.ts';
import { toolDetails } from '../tools/show/details.ts';
import type { Agent } from '../types/agent.ts';
import type { Hook } from '../types/hook.ts';
import type { FormDefinition, Screen, Workflows } from '../types/workflow.ts';
import type { Feature, FeatureDefinition, WebRoute } from './define-feature.ts';
import { withNamedFaults } from './extension-faults.ts';
import { checkedFeature, type Declared } from './extension-shapes.ts';
import { sourceLineOf } from './extensions.ts';
import { checkFeatureSettings, settingsOf } from './settings.ts';
import { createFeatureStore } from './store.ts';

/** Errand's own features, or those of one extension. */
export interface FeatureSource extends Partial<Declared> {
  /** Of an extension's module. */
  path?: string;
}

/** All that the features have added, once they are set up. */
export interface Registry {
  features: Feature[];
  workflows: Workflows;
  hooks: Hook[];
  /** Slash commands other than `/errand`, without the slash. */
  commands: string[];
  screens: Record<string, Screen>;
  forms: Record<string, FormDefinition>;
  groups: Record<string, Group>;
  routes: Record<string, WebRoute>;
}

export function definitionsOf(sources: FeatureSource[]): FeatureDefinition[] {
  return sources.flatMap(({ features = [] }) => features);
}

export function agentsOf(sources: FeatureSource[]): Agent[] {
  return sources.flatMap((source) => [...definitionsOf([source]), source].flatMap(({ agents = [] }) => agents));
}

/** Throws a `SetupError` if a feature cannot be set up, or an extension uses a name that is taken. */
export function setUpFeatures(sources: FeatureSource[], services: Services): Registry {
  const definitions = definitionsOf(sources);
  checkFeatureSettings(definitions, services.config());
  const added = sources.map((source) => {
    const { path, workflows, hooks, features = [] } = source;
    return {
      source,
      features: [{ workflows, hooks }, ...features.map((feature) => setUp(feature, definitions, services, path))],
    };
  });
  const core: Feature = {
    workflows: [replyWorkflow(added.flatMap(({ features }) => features)), toolDetails(services)],
    hooks: [...rightsHooks(services.host), ...guardrailHooks(services.config), emptyResult],
    commandWords: ['help'],
  };
  const all = [{ source: {}, features: [core] }, ...added];
  assertNamesFree(all);
  const features = all.flatMap(({ features }) => features);
  return {
    features,
    workflows: new Map(
      features.flatMap(({ workflows = [] }) => workflows.map((workflow) => [workflow.name, workflow])),
    ),
    commands: features.flatMap(({ commands = {} }) => Object.keys(commands)),
    hooks: features.flatMap(({ hooks = [] }) => hooks),
    screens: Object.assign({}, ...features.map(({ screens }) => screens)),
    groups: Object.assign({}, ...features.map(({ groups }) => groups)),
    routes: Object.assign({}, ...features.map(({ routes }) => routes)),
    forms: Object.assign({}, ...features.map(({ forms }) => forms)),
  };
}

function setUp(
  feature: FeatureDefinition,
  all: FeatureDefinition[],
  services: Services,
  path: string | undefined,
): Feature {
  const { name, wording, uses = [] } = feature;
  try {
    const missing = uses.find((used) => !all.some((other) => other.name === used));
    if (missing) throw new Error(`it uses "${missing}", and there is no such feature`);
    const added = feature.setUp({
      ...services,
      settings: () => settingsOf(feature, services.config()),
      store: createFeatureStore(services.db, { workspace: services.workspace, feature: name }, services.log),
      words: (language) => wording?.[language] ?? wording?.en,
    });
    return path ? withNamedFaults(name, checkedFeature(added), services.log) : added;
  } catch (error) {
    if (!path) throw error;
    throw new SetupError(`extensions: ${path}: in the feature "${name}", ${messageOf(error)}${sourceLineOf(error)}`);
  }
}

function assertNamesFree(all: { source: FeatureSource; features: Feature[] }[]): void {
  const holders = new Map<string, string>();
  for (const { source, features } of all) {
    const { path } = source;
    for (const name of namesOf(source, features)) {
      const holder = holders.get(name);
      if (holder && path)
        throw new SetupError(`extensions: ${path}: the ${name} is taken by ${holder}. Choose another.`);
      holders.set(name, path ?? 'Errand itself');
    }
  }
}

function namesOf(source: FeatureSource, features: Feature[]): string[] {
  return [
    ...definitionsOf([source]).map(({ name }) => `feature name "${name}"`),
    ...agentsOf([source]).map(({ name }) => `agent name "${name}"`),
    ...features.flatMap(
      ({ workflows = [], hooks = [], screens = {}, forms = {}, commands = {}, commandWords = [] }) => [
        ...Object.keys(screens).map((name) => `screen name "${name}"`),
        ...Object.keys(forms).map((name) => `form name "${name}"`),
        ...Object.keys(commands).map((name) => `slash command "/${name}"`),
        ...workflows.map(({ name }) => `workflow name "${name}"`),
        ...workflows.flatMap(({ on }) => (on ? `event "${on}"` : [])),
        ...[...workflows.flatMap(({ command }) => command ?? []), ...commandWords].map((word) => `command "${word}"`),
        ...hooks.map(({ name }) => `hook name "${name}"`),
      ],
    ),
  ];
}
