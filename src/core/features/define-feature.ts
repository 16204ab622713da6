import type { z } from 'zod';
import type { Language } from '../../features/todos/language/reading.ts';
import type { Feature } from './feature.ts';

/** A feature's own values, by key. They are in every export, and outlast restarts and retention. */
export interface Store {
  get<Value>(key: string): Promise<Value | undefined>;
  /** The value must survive JSON. One that is a `person`'s own is deleted when they are erased. */
  set(key: string, value: unknown, options?: { person?: string }): Promise<void>;
  /** Those whose keys begin so, in the order of their keys. `after` is the last key of the page before. */
  list<Value>(
    prefix: string,
    page?: { after?: string },
  ): Promise<{ key: string; value: Value; person: string | null }[]>;
  /** Tells whether it was there. */
  delete(key: string): Promise<boolean>;
  /** Deletes all whose keys begin so. */
  clear(prefix: string): Promise<void>;
}

export interface FeatureServices<Settings, Words> {
  /** Its section of the config. Ask for it at each use: the file may have been edited. */
  settings(): Settings;
  store: Store;
  words(language: Language): Words;
}

export interface FeatureDefinition<Settings = unknown, Words = unknown> {
  /** Names its section under `features` in the config, and its stored values. */
  name: string;
  settings?: z.ZodType<Settings>;
  /** Without `zh`, everybody gets the English. */
  wording?: { en: Words; zh?: NoInfer<Words> };
  /** Runs once, at start-up. */
  setUp(services: FeatureServices<Settings, Words>): Partial<Omit<Feature, 'wraps'>>;
}

export function defineFeature<Settings = undefined, Words = undefined>(
  feature: FeatureDefinition<Settings, Words>,
): FeatureDefinition {
  return feature as FeatureDefinition;
}
