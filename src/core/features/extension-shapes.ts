import { z } from 'zod';
import type { Agent } from '../types/agent.ts';
import type { Hook, HookPoint } from '../types/hook.ts';
import { EVENTS } from '../types/request.ts';
import type { Workflow } from '../types/workflow.ts';
import { SIGNIFICANCES } from '../types/workflow.ts';
import type { Feature, FeatureDefinition } from './define-feature.ts';
import { HELP_TOPICS } from './define-feature.ts';

export interface Declared {
  features: FeatureDefinition[];
  workflows: Workflow[];
  agents: Agent[];
  hooks: Hook[];
}

const POINTS: Record<HookPoint, true> = {
  beforeTask: true,
  afterTask: true,
  beforeStep: true,
  afterStep: true,
  beforeTool: true,
  afterTool: true,
  beforeWrite: true,
  beforeAgent: true,
  afterAgent: true,
  beforeOutput: true,
  onError: true,
};

// Types are stripped and never checked, and JavaScript has none, so a slip is caught here and not in someone's task.
const text = z.string().min(1);
const names = z.array(text).optional();
const callable = z.custom((value) => typeof value === 'function', 'must be a function');
const callables = z.array(callable).optional();
const wording = z.union([text, callable], 'must be a text, or a function of the language');
const schema = z.custom((value) => isObject(value) && 'safeParse' in value, 'must be a zod schema').optional();

const state = z.looseObject({
  label: wording,
  repeatable: z.boolean().optional(),
  retry: z.strictObject({ attempts: z.int().positive(), seconds: z.number().nonnegative().optional() }).optional(),
  timeoutSeconds: z.number().positive().optional(),
  run: callable,
  fallback: callable.optional(),
});

const SHAPES = {
  feature: z.strictObject({
    name: z.string().regex(/^[a-z][a-z\d_-]*$/, 'must be one word in lower case'),
    uses: names,
    settings: schema,
    agents: z.array(z.lazy((): z.ZodType => SHAPES.agent)).optional(),
    recall: z.strictObject({ heading: text, weight: z.number().positive(), find: callable }).optional(),
    tables: z.looseObject({}).optional(),
    wording: z.strictObject({ en: z.unknown(), zh: z.unknown().optional() }).optional(),
    setUp: callable,
  }),
  workflow: z
    .looseObject({
      name: text,
      version: z.int32(),
      title: wording,
      audience: z.enum(['origin', 'private']).optional(),
      risk: z.enum(['read', 'write', 'destructive']).optional(),
      tools: names,
      trigger: z
        .custom<RegExp>((value) => isObject(value) && 'exec' in value, {
          error: 'must be a regular expression',
          abort: true,
        })
        .refine(({ global, sticky }) => !global && !sticky, 'must not have the flag g or y')
        .optional(),
      command: z
        .string()
        .regex(/^[a-z][a-z\d_-]*$/, 'must be one word in lower case')
        .optional(),
      on: z.enum(EVENTS).optional(),
      significance: z.enum(SIGNIFICANCES).optional(),
      access: z.enum(['admins', 'everyone']).optional(),
      audienceOf: callable.optional(),
      converses: z.boolean().optional(),
      transferable: z.boolean().optional(),
      quotesOwnWords: z.boolean().optional(),
      anyoneMayClick: z.boolean().optional(),
      showsSecrets: z.boolean().optional(),
      input: schema,
      start: text,
      states: z.record(z.string(), state),
    })
    .refine(({ start, states }) => Object.hasOwn(states, start), {
      path: ['start'],
      error: 'must name one of its states',
    }),
  agent: z.looseObject({
    name: text,
    instructions: text,
    description: text.optional(),
    tier: z.enum(['cheap', 'strong']).optional(),
    skills: names,
    tools: names,
    handoffs: names,
    readOnly: z.boolean().optional(),
    output: schema,
  }),
  hook: z.looseObject({
    name: text,
    tier: z.enum(['debug', 'business', 'system']),
    on: z.enum(Object.keys(POINTS)),
    only: names,
    when: callable.optional(),
    run: callable,
  }),
};

const FEATURE = z.strictObject({
  workflows: z.array(SHAPES.workflow).optional(),
  hooks: z.array(SHAPES.hook).optional(),
  commands: z
    .record(z.string().regex(/^[a-z]+$/), callable, 'must be named in lower-case letters, without the slash')
    .optional(),
  subcommands: z.record(z.string(), callable).optional(),
  commandWords: names,
  onEdit: callable.optional(),
  overhears: callable.optional(),
  earlyRules: callables,
  wrappingRules: callables,
  rules: callables,
  lateRules: callables,
  groups: z.record(z.string(), callable).optional(),
  routes: z.record(z.string().regex(/^POST \/hooks\//), callable).optional(),
  nouns: z.record(z.string(), z.array(text)).optional(),
  screens: z.record(z.string(), callable).optional(),
  forms: z.record(z.string(), z.looseObject({ open: callable, submit: callable })).optional(),
  help: callable.optional(),
  helpTopic: z.enum(HELP_TOPICS).optional(),
  helpExamples: callable.optional(),
});

/** What a feature's `setUp` returned. */
export function checkedFeature(feature: Feature): Feature {
  if (feature instanceof Promise) throw new Error('setUp must not be async. Await at the top of the module instead');
  const [issue] = FEATURE.safeParse(feature).error?.issues ?? [];
  if (issue) throw new Error(`${['setUp()', ...issue.path].join('.')}: ${issue.message}`);
  return feature;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function kindOf(value: Record<string, unknown>): keyof typeof SHAPES | null {
  if ('setUp' in value) return 'feature';
  if ('states' in value || ('start' in value && 'version' in value)) return 'workflow';
  if ('run' in value && ('on' in value || 'tier' in value)) return 'hook';
  return 'instructions' in value || ('name' in value && 'tier' in value) ? 'agent' : null;
}

/** Deep enough for `export default { workflows: [tea] }`. */
const MAX_DEPTH = 3;

/** The features, workflows, agents and hooks among a module's exports, each once. Anything else is left alone. */
export function declaredIn(exports: Record<string, unknown>): Declared {
  const found = {
    feature: new Set<unknown>(),
    workflow: new Set<unknown>(),
    agent: new Set<unknown>(),
    hook: new Set<unknown>(),
  };
  const visit = (value: unknown, depth: number): void => {
    if (!isObject(value)) return;
    const kind = kindOf(value);
    if (kind === null) {
      if (depth < MAX_DEPTH && !('safeParse' in value))
        for (const inner of Object.values(value)) visit(inner, depth + 1);
      return;
    }
    const [issue] = SHAPES[kind].safeParse(value).error?.issues ?? [];
    if (issue)
      throw new Error(`in the ${kind} "${String(value.name ?? '')}", ${issue.path.join('.')}: ${issue.message}`);
    found[kind].add(value);
  };
  for (const value of Object.values(exports)) visit(value, 1);
  return {
    features: [...found.feature],
    workflows: [...found.workflow],
    agents: [...found.agent],
    hooks: [...found.hook],
  } as Declared;
}
