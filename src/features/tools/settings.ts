import { z } from 'zod';
import { exitCodes, flag, list, section, text } from '../../lib/settings-fields.ts';
import { type Alias, PLACEHOLDER, patternProblem, slotNames, tokensOf } from './language/alias-pattern.ts';

const EXAMPLE = '{"deploy {service} to {env}": shell.deploy}';
const TOOL = 'must name a tool, such as shell.deploy';
const entry = section({
  pattern: text.transform((pattern) => pattern.trim()),
  tool: z.string({ error: TOOL }).regex(/^[\w-]+\.\S+$/, TOOL),
  args: z.record(z.string(), z.unknown(), { error: 'must map arguments to values' }).default({}),
  title: text.optional(),
  description: text.optional(),
  allowExitCodes: exitCodes.optional(),
  private: flag.default(false),
}).transform((given, context): Alias => {
  const alias = { ...given, tokens: tokensOf(given.pattern) };
  const problem = problemOf(alias);
  if (problem) context.addIssue({ code: 'custom', message: `("${alias.pattern}") ${problem}` });
  return alias;
});

const aliases = list(
  entry,
  `[{pattern: "restart {service}", tool: shell.restart}], or a map, such as ${EXAMPLE}`,
).superRefine((all, context) => {
  const shapes = all.map(({ pattern }) => pattern.replace(PLACEHOLDER, '{}').replace(/\s+/g, ' ').toLowerCase());
  const twice = all.find((_alias, index) => shapes.indexOf(shapes[index] ?? '') < index);
  if (twice) context.addIssue({ code: 'custom', message: `has two patterns like "${twice.pattern}". Remove one` });
});

export const aliasSettings = z.preprocess(asList, aliases).default([]);

/** A map from patterns to tools, or to entries, is the short form of the list. */
function asList(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.entries(value).map(([pattern, to]) => ({ pattern, ...(typeof to === 'object' ? to : { tool: to }) }));
}

function problemOf(alias: Alias): string | null {
  const { args } = alias;
  const names = slotNames(alias);
  const ofPattern = patternProblem(alias);
  if (ofPattern) return ofPattern;
  // YAML reads an unquoted {env} as a map.
  const unquoted = names.find((name) => JSON.stringify(args).includes(`{"${name}":null}`));
  const emptied = names.length > 0 && Object.values(args).some((value) => JSON.stringify(value) === '{}');
  if (unquoted || emptied) return `needs quotes around each placeholder in its args, as in "{${unquoted ?? names[0]}}"`;
  const unknown = Object.values(args).find(
    (value) => typeof value === 'string' && /^\{[\w-]+\}$/.test(value) && !names.includes(value.slice(1, -1)),
  );
  return unknown ? `uses ${unknown} in its args, which is not in its pattern` : null;
}
