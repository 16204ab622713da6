import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { z } from 'zod';
import { flag, list, pathFrom, positive, section, text } from '../../../src/core/config/fields.ts';

function named<Item extends z.ZodType>(item: Item): z.ZodRecord<z.ZodString, Item> {
  return z.record(z.string().regex(/^[A-Za-z][\w-]{0,47}$/), item, {
    error: 'must be an entry with a name of letters, digits, _ and -',
  });
}

function amount(usual: number, most: number): z.ZodType<number> {
  return positive(usual)
    .pipe(z.number().max(most, `must be at most ${most}`))
    .default(usual);
}

const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'must be text or a number' });
const word = scalar.transform(String);
const pairs = z.record(z.string(), word, { error: 'must hold names and values' }).default({});
const EXIT_CODE = 'must be an exit code, from 0 to 255';
export const exitCodes = list(
  word.transform(Number).pipe(z.int(EXIT_CODE).min(0, EXIT_CODE).max(255, EXIT_CODE)),
  '[1]',
);
const yesOrNo = flag.default(false);
const risk = z.enum(['read', 'write', 'destructive'], { error: 'must be read, write or destructive' });

const files = (folder: string) =>
  section({
    roots: list(pathFrom(folder), '[./notes]').min(1, 'must name a folder'),
    exclude: list(text, '[".*", "*.key"]').default(['.*', 'node_modules']),
    readOnly: yesOrNo,
    maxMegabytes: amount(20, 200),
  });

function isRange(entry: string): boolean {
  const [, address = '', bits = '0'] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(entry) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

function isDomain(entry: string): boolean {
  return !/[/:]/.test(entry) && /^[\w-]+(\.[\w-]+)*$/.test(domainToASCII(entry));
}

const api = section({
  url: text.refine((url) => {
    const parsed = URL.parse(url);
    return parsed && /^https?:$/.test(parsed.protocol) && !(parsed.username || parsed.password || parsed.search);
  }, 'must be an http or https address with no password or query, such as https://api.example.com/v1'),
  description: text.optional(),
  headers: pairs,
  methods: list(
    text
      .toUpperCase()
      .pipe(z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE'], 'must be GET, POST, PUT, PATCH or DELETE')),
    '[GET, POST]',
  )
    .min(1, 'must name a method')
    .default(['GET']),
  risk: risk.default('destructive'),
});

const web = section({
  allow: list(
    text
      .overwrite((entry) => entry.replace(/^\*?\./, ''))
      .refine(
        (entry) => entry === '*' || isIP(entry) !== 0 || isDomain(entry),
        'must be "*", or a domain such as example.com, which covers its subdomains',
      ),
    '[example.com]',
  ).default([]),
  allowPrivate: list(
    text.refine(
      (entry) => isRange(entry) || isDomain(entry),
      'must be a host name, an address, or a range such as 10.1.0.0/16',
    ),
    '[wiki.internal]',
  ).default([]),
  apis: named(api).default({}),
  timeoutSeconds: amount(20, 600),
  maxMegabytes: amount(5, 50),
}).refine(({ allow, apis }) => allow.length + Object.keys(apis).length > 0, 'needs "allow" or "apis"');

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const argument = section({
  type: z
    .enum(['string', 'integer', 'number', 'boolean'], 'must be string, integer, number or boolean')
    .default('string'),
  description: text,
  choices: list(word, '[staging, production]').min(1, 'must hold a choice').optional(),
  pattern: text.refine(isPattern, 'must be a regular expression').optional(),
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

const shell = (folder: string) =>
  section({
    folder: pathFrom(folder),
    env: pairs,
    commands: named(command(folder)).refine((commands) => Object.keys(commands).length > 0, 'must hold a command'),
  });

/** `folder` holds the config file, and relative paths start there. */
export function builtInServerSettings(folder: string) {
  return { files: files(folder).optional(), web: web.optional(), shell: shell(folder).optional() };
}

export type FilesConfig = z.output<ReturnType<typeof files>>;
export type WebConfig = z.output<typeof web>;
export type ApiConfig = z.output<typeof api>;
export type ShellConfig = z.output<ReturnType<typeof shell>>;
export type CommandConfig = z.output<ReturnType<typeof command>>;
export type ArgumentConfig = z.output<typeof argument>;
