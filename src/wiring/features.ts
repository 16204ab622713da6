import { refuseStrayWorkflows } from '../core/access/stray-workflows.ts';
import type { Feature } from '../core/features/feature.ts';
import { checkFeatureSettings, settingsOf } from '../core/features/settings.ts';
import { createFeatureStore } from '../core/features/store.ts';
import { builtInHooks } from '../core/hooks/index.ts';
import type { Parts } from '../core/services.ts';
import type { Hook } from '../core/types/hook.ts';
import type { Workflow } from '../core/types/workflow.ts';
import { builtInFeatures } from '../features/index.ts';
import type { Foundation } from './foundation.ts';
import type { ErrandOptions } from './options.ts';

export interface Features extends Required<Pick<Feature, 'screens' | 'forms'>> {
  all: Feature[];
  hooks: Hook[];
}

/** Errand's own, the extensions' and the caller's. It fills `parts.workflows`, which the features themselves read. */
export function gatherFeatures(
  parts: Parts & { workflows: Map<string, Workflow> },
  { live, extensions, installation }: Foundation,
  options: ErrandOptions,
): Features {
  checkFeatureSettings(extensions.features, live.config());
  const added = extensions.setUp((feature) => ({
    settings: () => settingsOf(feature, live.config()),
    store: createFeatureStore(parts.db, { workspace: installation.workspace, feature: feature.name }),
    words: (language) => feature.wording?.[language] ?? feature.wording?.en,
  }));
  const builtIn: Feature[] = [
    { workflows: [], hooks: builtInHooks(live.calendar, live.config, parts.workflows) },
    ...builtInFeatures(parts, added),
  ];
  extensions.assertNamesFree(builtIn);
  const all: Feature[] = [...builtIn, ...added, { workflows: options.workflows ?? [], hooks: options.hooks }];
  for (const workflow of all.flatMap((feature) => feature.workflows)) parts.workflows.set(workflow.name, workflow);
  refuseStrayWorkflows(live.config().access, [...parts.workflows.keys()]);
  return {
    all,
    hooks: all.flatMap((feature) => feature.hooks ?? []),
    screens: Object.fromEntries(all.flatMap((feature) => Object.entries(feature.screens ?? {}))),
    forms: Object.fromEntries(all.flatMap((feature) => Object.entries(feature.forms ?? {}))),
  };
}
