import type { z } from 'zod';
import type { Language } from '../../lib/text/language.ts';
import type { Group } from '../access/people-in.ts';
import type { Recall } from '../agents/context/build-context.ts';
import type { Config } from '../config/config-file.ts';
import type { TableRules } from '../data/table-rules.ts';
import type { Edit, LateRule, Match, Rule, Utterance } from '../routing/rule.ts';
import type { Services } from '../services.ts';
import type { Tool } from '../tools/mcp/tool.ts';
import type { Agent } from '../types/agent.ts';
import type { Hook } from '../types/hook.ts';
import type { Person } from '../types/person.ts';
import type { ServiceAccount } from '../types/service-account.ts';
import type { FormDefinition, Screen, Workflow } from '../types/workflow.ts';
import type { Store } from './store.ts';

export interface FeatureDefinition<Settings = unknown, Words = unknown> {
  /** Names its section under `features` in the config, and its stored values. */
  name: string;
  /** The features whose code or workflows it relies on. */
  uses?: string[];
  settings?: z.ZodType<Settings>;
  /** Top-level sections of the config. Only a built-in feature has any, since the config is read before an extension. */
  sections?(configFile: string): z.ZodRawShape;
  /** Further files that its sections are read from. The config is read again when one changes. */
  filesIn?(config: Config): string[];
  /** What is wrong with a config, given the tools that it would have. A fault stops a start, and refuses an edit. */
  checkConfig?(config: Config, findTool: FindTool): string[];
  /** Machines that its sections let in, by name. */
  serviceAccounts?(config: Config): Record<string, ServiceAccount>;
  /** Without `zh`, everybody gets the English. */
  wording?: { en: Words; zh?: NoInfer<Words> };
  agents?: Agent[];
  /** What an agent is told of the feature's data before it works on a request. */
  recall?: Recall;
  /** How erasure and retention treat the feature's own tables. Its `store` needs none of this. */
  tables?: TableRules;
  /** Runs once, at start-up. */
  setUp(services: FeatureServices<Settings, Words>): Feature;
}

/** `unlisted` is a tool of an outside server that has yet to say which it has. */
export type FindTool = (name: string) => Tool | 'unlisted' | undefined;

export type WebRoute = (request: {
  params: Record<string, string>;
  headers: Headers;
  body: Buffer;
}) => Promise<{ status: number; body: object } | { status: number; body: Buffer; contentType: string }>;

export interface FeatureServices<Settings = unknown, Words = unknown> extends Services {
  /** Its section of the config. Ask for it at each use: the file may have been edited. */
  settings(): Settings;
  store: Store;
  words(language: Language): Words;
}

export interface ThreadReply {
  workspace: string;
  /** `channel:ts` */
  thread: string;
  text: string;
}

/** What a feature adds to the running bot. Rules are tried in the order of these properties, and then of the features. */
export interface Feature {
  workflows?: Workflow[];
  /** Slash commands other than `/errand`, by their names without the slash. */
  commands?: Record<string, Rule>;
  /** By the name of another feature's slash command, a rule that is tried before it. */
  subcommands?: Record<string, Rule>;
  /** Words after `/errand` that its rules read, and which no workflow may take as its `command`. */
  commandWords?: string[];
  /** Sees an edited message first. With null, it is read afresh unless it has taken effect. */
  onEdit?(utterance: Utterance, edit: Edit): Match | null | Promise<Match | null>;
  /** Whether to take a reply in a channel's thread that has no mention, from someone who has asked nothing there. */
  overhears?(reply: ThreadReply): boolean | Promise<boolean>;
  /** Before even a workflow's `command`: for words that answer an open question. */
  earlyRules?: Rule[];
  /** Before any workflow's `trigger`: for sentences that hold another request. */
  wrappingRules?: Rule[];
  /** These must be sure, and should test the text before any look-up. */
  rules?: Rule[];
  /** For what no other rule was sure of. */
  lateRules?: LateRule[];
  /** By a `Thing`'s kind, what people call it, as in "delete this schedule". */
  nouns?: Record<string, string[]>;
  /** By prefix, for names such as `rota:oncall`. */
  groups?: Record<string, Group>;
  /** By method and path, such as `POST /hooks/:name`. A route checks for itself who is calling. */
  routes?: Record<string, WebRoute>;
  screens?: Record<string, Screen>;
  forms?: Record<string, FormDefinition>;
  hooks?: Hook[];
  /** Lines of `/errand help`, in Markdown. Nobody sees them who may run none of the feature's workflows. */
  help?(language: Language, person: Person): string[];
  /** The page of help that they are on. `extensions` by default. */
  helpTopic?: HelpTopic;
  /** Things to try, for the first page of help. It has room for few. */
  helpExamples?(language: Language, person: Person): string[];
}

/** In the order of their buttons. */
export const HELP_TOPICS = [
  'todos',
  'routines',
  'team',
  'tools',
  'documents',
  'extensions',
  'account',
  'admin',
] as const;
export type HelpTopic = (typeof HELP_TOPICS)[number];

export function defineFeature<Settings = undefined, Words = undefined>(
  feature: FeatureDefinition<Settings, Words>,
): FeatureDefinition {
  return feature as FeatureDefinition;
}

export function tableRulesOf(features: FeatureDefinition[]): TableRules[] {
  return features.flatMap(({ tables }) => tables ?? []);
}
