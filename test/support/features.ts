import { tableRulesOf } from '../../src/core/features/define-feature.ts';
import { setUpFeatures } from '../../src/core/features/registry.ts';
import { BUILT_IN_FEATURES } from '../../src/features/index.ts';
import { checkConfig } from '../../src/wiring/config.ts';
import { idleServices } from '../../src/wiring/idle-services.ts';

export const TABLES = tableRulesOf(BUILT_IN_FEATURES);
export const RECALLS = BUILT_IN_FEATURES.flatMap(({ recall }) => recall ?? []);

/** Sets the extensions up beside Errand's own features, as a start does. */
export function setUpBeside(extensions, config = {}) {
  return setUpFeatures(
    [{ features: BUILT_IN_FEATURES }, ...extensions],
    idleServices(checkConfig(config, 'errand.yaml')),
  );
}
