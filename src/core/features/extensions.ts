import { statSync } from 'node:fs';
import { unescape as percentDecoded } from 'node:querystring';
import { builtInAgents } from '../../features/assistant/agents/index.ts';
import { withDeadline } from '../../lib/async/deadline.ts';
import type { Config } from '../config/config-file.ts';
import { messageOf, SetupError } from '../errors.ts';
import type { FeatureDefinition, FeatureServices } from './define-feature.ts';
import { importExtension, RUNNING_COPY } from './extension-import.ts';
import { checkedParts, type Declared, declaredIn } from './extension-shapes.ts';
import type { Feature } from './feature.ts';

const LOAD_SECONDS = 30;
/** Words of `/errand` that are read by a rule, and so are no workflow's `command`. */
const RULED_COMMANDS = ['help', 'schedule', 'schedules', 'template', 'templates'];

export interface Extensions extends Declared {
  /** Each module's workflows and hooks, and its features. Throws a `SetupError` if one cannot be set up. */
  setUp(servicesFor: (feature: FeatureDefinition) => FeatureServices<unknown, unknown>): Feature[];
  /** Throws a `SetupError` if what has been set up uses a name or a command of these, or of each other. */
  assertNamesFree(builtIn: Feature[]): void;
}

/** Whatever holds names that must be its alone. */
type Named = Partial<Declared> & Partial<Feature>;

interface Loaded extends Declared {
  path: string;
}

/** Loads the modules that the config names. Any fault stops start-up, with the file and the cause. */
export async function loadExtensions(
  { extensions: paths }: Pick<Config, 'extensions'>,
  importModule = importExtension,
): Promise<Extensions> {
  const modules: Loaded[] = [];
  for (const path of new Set(paths)) modules.push({ path, ...(await load(path, importModule)) });
  const named: (Named & { path: string })[] = [...modules];
  assertFree(named, []);
  return {
    features: modules.flatMap(({ features }) => features),
    workflows: modules.flatMap(({ workflows }) => workflows),
    agents: modules.flatMap(({ agents }) => agents),
    hooks: modules.flatMap(({ hooks }) => hooks),
    setUp: (servicesFor) =>
      modules.flatMap(({ path, workflows, hooks, features }) => {
        const built = features.map((feature) => setUpFeature(path, feature, servicesFor(feature)));
        named.push(...built.map((feature) => ({ ...feature, path })));
        return [{ workflows, hooks }, ...built];
      }),
    assertNamesFree: (builtIn) => assertFree(named, builtIn),
  };
}

function setUpFeature(path: string, feature: FeatureDefinition, services: FeatureServices<unknown, unknown>): Feature {
  try {
    return checkedParts(feature.setUp(services));
  } catch (error) {
    throw new SetupError(`extensions: ${path}: in the feature "${feature.name}", ${messageOf(error)}${placeOf(error)}`);
  }
}

async function load(path: string, importModule: typeof importExtension): Promise<Declared> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error('there is no such file');
    if (!stats.isFile()) throw new Error('it is not a file. Name the module itself, such as ./tea/index.ts');
    const late = (): Error => new Error(`it was still loading after ${LOAD_SECONDS} s`);
    const declared = declaredIn(await withDeadline(importModule(path), LOAD_SECONDS * 1000, late));
    if (namesOf(declared).length === 0) throw new Error('it exports no feature, workflow, agent or hook');
    return declared;
  } catch (error) {
    throw new SetupError(`extensions: cannot load ${path}: ${messageOf(error)}${placeOf(error)}`);
  }
}

/** The innermost line of the stack that is in neither Node nor Errand. */
function placeOf(error: unknown): string {
  const errand = RUNNING_COPY.pathname;
  const places =
    String((error as Error | null)?.stack).match(/(?<=^|[\s(]|file:\/\/)\/(?!\/)[^\n()]+?\.[cm]?[jt]s:\d+/gm) ?? [];
  const place = places.find((found) => !found.startsWith(errand) && !found.includes('/node_modules/'));
  return place ? ` (at ${percentDecoded(place)})` : '';
}

function namesOf({
  features = [],
  workflows = [],
  agents = [],
  hooks = [],
  screens = {},
  forms = {},
}: Named): string[] {
  return [
    ...features.map(({ name }) => `feature name "${name}"`),
    ...Object.keys(screens).map((name) => `screen name "${name}"`),
    ...Object.keys(forms).map((name) => `form name "${name}"`),
    ...workflows.map(({ name }) => `workflow name "${name}"`),
    ...workflows.flatMap(({ command }) => (command ? `command "${command}"` : [])),
    ...agents.map(({ name }) => `agent name "${name}"`),
    ...hooks.map(({ name }) => `hook name "${name}"`),
  ];
}

function assertFree(modules: (Named & { path: string })[], builtIn: Feature[]): void {
  const reserved = [
    ...[...builtIn, { agents: builtInAgents }].flatMap(namesOf),
    ...RULED_COMMANDS.map((word) => `command "${word}"`),
  ];
  const holders = new Map(reserved.map((name) => [name, 'Errand itself']));
  for (const { path, ...declared } of modules) {
    for (const name of namesOf(declared)) {
      const holder = holders.get(name);
      if (holder) throw new SetupError(`extensions: ${path}: the ${name} is taken by ${holder}. Choose another.`);
      holders.set(name, path);
    }
  }
}
