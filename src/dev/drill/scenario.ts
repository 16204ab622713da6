import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import type { Config } from '../../core/config/config-file.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { list, section, text } from '../../lib/settings-fields.ts';
import { decodeText } from '../../lib/text/decode-text.ts';
import { isValidZone } from '../../lib/time/due.ts';
import { checkConfig, readConfigFile } from '../../wiring/config.ts';
import type { RunbookRun } from './runbook/course.ts';
import type { StandIn } from './stage/stand-in-server.ts';

// By the package's own name, which resolves from the source and from the build alike.
const BUILT_IN = join(dirname(createRequire(import.meta.url).resolve('errand-bot/package.json')), 'examples', 'drill');
/** The scenario of this name is no script, but a config with a runbook of the same name. */
export const BUILT_IN_RUNBOOK = { name: 'runbook', config: join(BUILT_IN, 'runbook', 'errand.yaml') };
const MAX_BYTES = 1_000_000;
const UNIT_MS = { second: 1000, minute: 60_000, hour: 3600_000, day: 86_400_000 };
const DURATION = /^(\d{1,5}) (second|minute|hour|day)s?$/;
const ACTS = ['say', 'reply', 'click', 'see', 'wait', 'until'] as const;

/** A regular expression in which `{id}` stands for the person's own word. */
export const matcher = (source: string, id: string): RegExp => new RegExp(source.replaceAll('{id}', id), 's');

const pattern = text.superRefine((source, context) => {
  try {
    matcher(source, 'id');
  } catch (error) {
    context.addIssue({ code: 'custom', message: `must be a regular expression (${messageOf(error)})` });
  }
});
const WHOLE = 'must be a whole number, such as 1';
const count = (least: number) => z.int({ error: WHOLE }).min(least, `must be at least ${least}`).default(1);
const duration = text.regex(DURATION, 'must be a span such as "25 minutes"').transform((span) => {
  const [, amount, unit] = DURATION.exec(span) ?? [];
  return Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
});
const instant = z.iso
  .datetime({ offset: true, error: 'must be a time with its offset, such as 2026-11-01T09:00:00-05:00' })
  .transform(Date.parse);

const line = section({
  say: text.optional(),
  reply: text.optional(),
  click: text.optional(),
  see: pattern.optional(),
  wait: duration.optional(),
  until: instant.optional(),
  times: count(1),
  fill: z.record(z.string(), z.union([z.array(z.string()), z.coerce.string()])).optional(),
  by: text.regex(/^[UW]\w+$/, 'must be a Slack member id, such as U012AB3CD').optional(),
}).refine((given) => ACTS.filter((act) => given[act] !== undefined).length === 1, {
  error: `must have exactly one of ${ACTS.join(', ')}`,
});

const receipt = section({
  says: pattern,
  tool: text.optional(),
  message: pattern.optional(),
  file: pattern.optional(),
  in: text.regex(/^[CUW]\w+$/, 'must be the id of a channel or a member, such as C0GENERAL').optional(),
  absent: z.boolean({ error: 'must be true or false' }).default(false),
}).refine(({ tool, message, file }) => [tool, message, file].filter(Boolean).length === 1, {
  error: 'must have exactly one of tool, message, file',
});

const call = section({ tool: text, args: z.record(z.string(), z.json()).default({}) });

const modelRule = section({
  when: pattern,
  text: text.optional(),
  json: z.json().optional(),
  call: call.optional(),
  calls: list(call, '[{tool: todos.list}]').optional(),
}).refine((rule) => (rule.text ?? rule.json ?? rule.call ?? rule.calls) !== undefined, {
  error: 'must have text, json, call or calls',
});

const schema = section({
  config: z.union([text, z.record(z.string(), z.unknown())], { error: 'must be a path, or settings' }).default({}),
  zone: text.refine(isValidZone, 'must be a time zone, such as Europe/Berlin').default('America/New_York'),
  locale: text.default('en-US'),
  script: list(line, '[{say: buy milk}, {see: Added}]').refine((lines) => lines.some(({ see }) => see), {
    error: 'must have a "see", or nothing would be checked',
  }),
  writes: list(
    section({ tool: text, times: count(0), approval: text.optional() }),
    '[{tool: todos.add, times: 1}]',
  ).default([]),
  receipts: list(receipt, '[{says: ^Added, tool: todos.add}]').default([]),
  model: list(modelRule, '[{when: the outage, text: It is over.}]').default([]),
});

export type Line = z.output<typeof line>;
export type Receipt = z.output<typeof receipt>;
export type ModelRule = z.output<typeof modelRule>;
export type Scenario = Omit<z.output<typeof schema>, 'config'> & {
  name: string;
  config: Config;
  standIns?: StandIn[];
  runbook?: RunbookRun;
};

export function builtInScenarios(): string[] {
  return readdirSync(BUILT_IN).map((file) => basename(file, '.yaml'));
}

/** `given` is the name of a built-in scenario, or a file. */
export function readScenario(given: string, env: NodeJS.ProcessEnv): Scenario {
  const builtIn = builtInScenarios();
  const path = builtIn.includes(given) ? join(BUILT_IN, `${given}.yaml`) : resolve(given);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new SetupError(`There is no scenario file ${path}. The built-in scenarios are ${builtIn.join(', ')}.`);
  }
  const parsed = schema.safeParse(readDocument(path));
  if (!parsed.success) throw new SetupError(parsed.error.issues.map((issue) => describe(issue, path)).join('\n'));
  const { config, ...scenario } = parsed.data;
  const clicks = scenario.script.map(({ click }) => click);
  for (const { tool, times, approval } of scenario.writes) {
    if (approval && times > 0 && !clicks.includes(approval)) {
      throw new SetupError(`${path}: ${tool} waits for the button "${approval}", which the script never clicks.`);
    }
  }
  return {
    ...scenario,
    name: basename(path, extname(path)),
    config:
      typeof config === 'string'
        ? readConfigFile({ ...env, ERRAND_CONFIG: resolve(dirname(path), config) })
        : checkConfig(config, path),
  };
}

function readDocument(path: string): unknown {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error('it is over the limit of 1 MB');
    const decoded = decodeText(readFileSync(path));
    if (decoded.kind === 'binary') throw new Error('it is not text');
    return parse(decoded.text) ?? {};
  } catch (error) {
    throw new SetupError(`Cannot read ${path} as YAML or JSON: ${messageOf(error)}`);
  }
}

function describe(issue: z.core.$ZodIssue, path: string): string {
  const where = issue.path.map((part) => (typeof part === 'number' ? `item ${part + 1}` : String(part))).join(', ');
  const unknown = issue.code === 'unrecognized_keys' ? `has no "${issue.keys.join('", "')}". It ` : '';
  return `${path}: ${where || 'the file'} ${unknown}${issue.message}.`;
}
