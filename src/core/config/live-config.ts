import { isDeepStrictEqual } from 'node:util';
import { Pump } from '../../lib/async/pump.ts';
import { loadCalendar, WEEKENDS_ONLY, type WorkCalendar } from '../../lib/calendar/index.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { rememberSecrets } from '../../lib/text/secrets.ts';
import { type AddedSections, type Config, loadConfigFile, ruleSectionsOf, stampOf } from './config-file.ts';
import { secretsOfServers } from './mcp-servers.ts';
import { secretsOfModels } from './models.ts';
import type { Settings } from './settings.ts';

/** By polling, which also sees a file that is renamed into place, mounted anew, or reached through a swapped link. */
const POLL_MS = 400;

const LOOKS_BETWEEN_TRIES = 5;

export interface Reloading {
  /** Does all that can fail, and changes nothing. Returns what puts `next` to use. */
  prepare(next: Config): Promise<() => Promise<void>>;
  onReloaded(needRestart: string[], rules: string[]): Promise<void>;
  /** Once for a fault, however often the file is saved with it. */
  onRefused(cause: string): Promise<void>;
}

export function secretsIn(settings: Settings): string[] {
  const { ERRAND_ENCRYPTION_KEY: key } = settings.env;
  return [...secretsOfServers(settings.mcpServers), ...secretsOfConfig(settings), ...(key ? [key] : [])];
}

export async function readCalendar(path: string | undefined): Promise<WorkCalendar> {
  try {
    return path ? await loadCalendar(path) : WEEKENDS_ONLY;
  } catch (error) {
    throw new SetupError(`calendar: ${messageOf(error)}`);
  }
}

/** The last good config, with the calendar that it names. */
export class LiveConfig {
  readonly config = (): Config => this.#config;
  readonly calendar: WorkCalendar = { dayOff: (day) => this.#calendar.dayOff(day) };
  /** Why what is on disk is not in use. */
  problem: string | null = null;

  readonly #atStart: Settings;
  readonly #added: AddedSections;
  #config: Config;
  #calendar: WorkCalendar;
  /** What the file last said, usable or not, and its stamp then. */
  #read: { config: Config; stamp: string | null; others: string };
  /** Looks since the file could last be read. */
  #unreadFor = 0;
  #handled: string;
  #lastSeen: string;

  constructor(settings: Settings, added: AddedSections, calendar: WorkCalendar) {
    this.#added = added;
    this.#atStart = this.#config = settings;
    this.#calendar = calendar;
    this.#read = {
      config: settings,
      stamp: settings.configFile?.stamp ?? null,
      others: this.#stampsOfOthers(settings),
    };
    this.#handled = this.#lastSeen = this.#stamps(this.#read.stamp);
  }

  /** Returns what stops it. */
  watch(reloading: Reloading, onError: (error: unknown) => void): () => Promise<void> {
    const { configFile } = this.#atStart;
    if (!configFile) return async () => {};
    const pump = new Pump(() => this.#look(configFile.path, reloading), onError);
    const timer = setInterval(() => pump.wake(), POLL_MS).unref();
    return () => {
      clearInterval(timer);
      return pump.stop();
    };
  }

  #stamps(ofConfig: string | null): string {
    const { calendar } = this.#read.config;
    return `${ofConfig} ${calendar && stampOf(calendar)} ${this.#stampsOfOthers(this.#read.config)}`;
  }

  #stampsOfOthers(config: Config): string {
    return this.#added.filesIn(config).map(stampOf).join();
  }

  async #look(path: string, reloading: Reloading): Promise<void> {
    const stamp = stampOf(path);
    const seen = this.#stamps(stamp);
    // An editor empties a file before it writes it, so it must first lie still.
    const still = seen === this.#lastSeen;
    this.#lastSeen = seen;
    // The fault may be in a further file, which only the config that could not be read names.
    const triesAgain = this.#unreadFor > 0 && this.#unreadFor++ % LOOKS_BETWEEN_TRIES === 0;
    if (!still || (seen === this.#handled && !triesAgain)) return;
    this.#handled = seen;
    try {
      const changed = stamp !== this.#read.stamp || this.#stampsOfOthers(this.#read.config) !== this.#read.others;
      if (changed) this.#readFile(path, stamp);
      await this.#adopt(this.#read.config, reloading);
    } catch (error) {
      const told = this.problem;
      this.problem = messageOf(error);
      if (this.problem !== told) await reloading.onRefused(this.problem);
    }
  }

  #readFile(path: string, stamp: string | null): void {
    // Named outright, so that a file which has gone is a fault and not a return to the defaults.
    this.#unreadFor = 1;
    const config = loadConfigFile(this.#added, { ...this.#atStart.env, ERRAND_CONFIG: path });
    this.#unreadFor = 0;
    rememberSecrets(secretsIn({ ...this.#atStart, ...config }));
    this.#read = { config, stamp, others: this.#stampsOfOthers(config) };
    this.#handled = this.#stamps(stamp);
  }

  async #adopt(given: Config, reloading: Reloading): Promise<void> {
    const next = { ...given, ...this.#atStart.additions?.(given) };
    // When only the calendar has changed, `given` is still the settings of the start, with their additions.
    const rules =
      given === this.#atStart ? (this.#atStart.configFile?.rules ?? []) : ruleSectionsOf(this.#added, given);
    const calendar = await readCalendar(next.calendar);
    const putToUse = await reloading.prepare(next);
    // Node cannot unload a module.
    const changed = [this.#atStart, this.#config].every(
      ({ extensions }) => !isDeepStrictEqual(extensions, next.extensions),
    );
    this.#config = next;
    this.#calendar = calendar;
    this.problem = null;
    await putToUse();
    await reloading.onReloaded(changed ? ['extensions'] : [], rules);
  }
}

/** A shorter value is no real secret, and hiding it would mangle ordinary words. */
const MIN_LENGTH = 8;
const SECRET_NAME = /token$|secret|passw|api[_-]?key|authorization|cookie/i;

/** The values of settings and variables whose names say that they are secret. */
function secretsOfConfig(settings: Settings): string[] {
  const find = (value: unknown, name: string): string[] => {
    if (typeof value === 'string')
      return SECRET_NAME.test(name) ? [value, value.replace(/^(?:Bearer|Basic) +/i, '')] : [];
    if (typeof value !== 'object' || value === null) return [];
    return Object.entries(value).flatMap(([key, inner]) => find(inner, key));
  };
  const found = [...find(settings, ''), ...secretsOfModels(settings.models)];
  return [...new Set(found)].filter((secret) => secret.length >= MIN_LENGTH && !secret.startsWith('/'));
}
