import { SetupError } from '../../lib/errors.ts';
import type { Config } from '../config/config-file.ts';
import type { FeatureDefinition } from './define-feature.ts';

/** The feature's section of the config, as its schema reads it. A section that is missing counts as empty. */
export function settingsOf({ name, settings }: FeatureDefinition, { features }: Pick<Config, 'features'>): unknown {
  const section = Object.hasOwn(features, name) ? features[name] : undefined;
  if (!settings && section !== undefined) throw new SetupError(`features.${name}: that feature has no settings.`);
  const read = settings?.safeParse(section ?? {});
  if (!read?.error) return read?.data;
  const faults = read.error.issues.map(({ path, message }) => `${['features', name, ...path].join('.')}: ${message}.`);
  throw new SetupError(faults.join('\n'));
}

/** Throws if a feature's section is wrong, or a section is no feature's. */
export function checkFeatureSettings(definitions: FeatureDefinition[], config: Pick<Config, 'features'>): void {
  const names = definitions.flatMap(({ name, settings }) => (settings ? name : []));
  const stray = Object.keys(config.features).find((name) => !definitions.some((feature) => feature.name === name));
  if (stray !== undefined) {
    const known = names.length > 0 ? `The features are ${names.join(', ')}.` : 'Name its module under extensions.';
    throw new SetupError(`features.${stray}: no extension has such a feature. ${known}`);
  }
  for (const definition of definitions) settingsOf(definition, config);
}
