import { z } from 'zod';
import {
  amount,
  exitCodes,
  isRegExp,
  list,
  named,
  pairs,
  pathFrom,
  risk,
  section,
  text,
  word,
  yesOrNo,
} from '../../../src/lib/settings-fields.ts';

const argument = section({
  type: z
    .enum(['string', 'integer', 'number', 'boolean'], 'must be string, integer, number or boolean')
    .default('string'),
  description: text,
  choices: list(word, '[staging, production]').min(1, 'must hold a choice').optional(),
  pattern: text.refine(isRegExp, 'must be a regular expression').optional(),
  flag: text.optional(),
  optional: yesOrNo,
})
  .refine(
    ({ type, flag }) => (type === 'boolean') === (flag !== undefined),
    'must have both type: boolean and a flag, or neither',
  )
  .refine(
    ({ type, choices, pattern }) => type === 'string' || !(choices || pattern),
    'must be a string to have choices or a pattern',
  );

const SHELL = /(^|\/)(ba|da|z|k|fi)?sh$/;

const command = (folder: string) =>
  section({
    run: list(word, '[npm, test]').min(1, 'must name a program'),
    description: text.optional(),
    arguments: named(argument).default({}),
    folder: pathFrom(folder).optional(),
    env: pairs,
    timeoutSeconds: amount(30, 86_400),
    allowExitCodes: exitCodes.default([]),
    risk: risk.default('destructive'),
  }).superRefine(({ run, arguments: declared }, context) => {
    const script = SHELL.test(run[0] ?? '')
      ? run.find((_part, at) => /^-[a-z]*c[a-z]*$/.test(run[at - 1] ?? ''))
      : undefined;
    for (const name of Object.keys(declared)) {
      const uses = run.filter((part) => part.includes(`{${name}}`));
      const refuse = (message: string): void => context.addIssue({ code: 'custom', path: ['run'], message });
      if (uses.length === 0) refuse(`must use the argument {${name}}`);
      if (run[0]?.includes(`{${name}}`)) refuse('must start with a fixed program');
      if (script?.includes(`{${name}}`) && declared[name]?.type === 'string' && !declared[name].choices) {
        refuse(`must not put {${name}} into a shell script. Pass it as a word of its own, and use "$1"`);
      }
      if (uses.some((part) => /^-(?![A-Za-z]\{|[^{=]+=)/.test(part))) {
        refuse(`must not let {${name}} name an option. Write it as a value, such as "--name={${name}}"`);
      }
    }
  });

export const shellSettings = (folder: string) =>
  section({
    folder: pathFrom(folder),
    env: pairs,
    commands: named(command(folder)).refine((commands) => Object.keys(commands).length > 0, 'must hold a command'),
  });

export type ShellConfig = z.output<ReturnType<typeof shellSettings>>;
export type CommandConfig = z.output<ReturnType<typeof command>>;
export type ArgumentConfig = z.output<typeof argument>;
