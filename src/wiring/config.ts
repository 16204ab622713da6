import { dirname } from 'node:path';
import { serverSettings } from '../../servers/settings.ts';
import {
  type AddedSections,
  type Config,
  findConfigFile,
  loadConfigFile,
  parseConfig,
  ruleSectionsOf,
} from '../core/config/config-file.ts';
import { type Environment, readVariables, type Settings } from '../core/config/settings.ts';
import { BUILT_IN_FEATURES } from '../features/index.ts';

export const BUILT_IN_SECTIONS: AddedSections = {
  schemas: (path) => ({
    ...serverSettings(dirname(path)),
    ...Object.assign({}, ...BUILT_IN_FEATURES.map(({ sections }) => sections?.(path))),
  }),
  withRules: ['publish', 'webhooks'],
  filesIn: (config) => BUILT_IN_FEATURES.flatMap(({ filesIn }) => filesIn?.(config) ?? []),
};

/** Checks a config as if it stood in the file at `path`. */
export function checkConfig(document: unknown, path: string): Config {
  return parseConfig(BUILT_IN_SECTIONS, document, path);
}

export function readConfigFile(env: Environment): Config {
  return loadConfigFile(BUILT_IN_SECTIONS, env);
}

export function rulesIn(config: Config): string[] {
  return ruleSectionsOf(BUILT_IN_SECTIONS, config);
}

export function readSettings(environment: Environment): Settings {
  const variables = readVariables(environment);
  // Looked at before it is read, so that no edit can go unseen.
  const configFile = findConfigFile(variables.env);
  const config = readConfigFile(variables.env);
  return { ...config, ...variables, configFile: { ...configFile, rules: rulesIn(config) } };
}
