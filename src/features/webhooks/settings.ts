import { z } from 'zod';
import { type Config, channelId, SERVICE_NAME, type ServiceAccount } from '../../index.ts';
import { conditionsSchema } from '../../lib/conditions.ts';
import { list, named, section, text, word } from '../../lib/settings-fields.ts';

const runbookValues = named(
  z.record(z.string(), word, { error: 'must map parameters to values, such as {node: "{labels.instance}"}' }),
).default({});

const webhook = section({
  format: z.enum(['alertmanager', 'github', 'json'], 'must be alertmanager, github or json'),
  token: word.pipe(text).optional(),
  secret: word.pipe(text).optional(),
  channel: channelId,
  language: z.enum(['en', 'zh'], 'must be en or zh').default('en'),
  as: text.optional(),
  events: list(text, '[push, workflow_run]').optional(),
  title: text.optional(),
  thread: text.optional(),
  when: conditionsSchema.optional(),
  offer: runbookValues,
  run: runbookValues,
})
  .refine(({ token, secret }) => token ?? secret, 'needs a token, or for GitHub a secret, or anyone could call it')
  .refine(({ format, secret }) => format !== 'github' || secret, 'needs the secret that GitHub signs with')
  .refine(({ format, events }) => format === 'github' || !events, 'can list events only with format: github')
  .refine(
    ({ format, title, thread }) => format === 'json' || !(title ?? thread),
    'can have a title or a thread only with format: json',
  );

export const webhooksSchema = z
  .record(z.string().regex(SERVICE_NAME), webhook, { error: 'must be keyed by a name of letters, digits, _ and -' })
  .default({});

export type Webhook = z.output<typeof webhook> & { name: string };

declare module '../../core/config/config-file.ts' {
  interface Config {
    webhooks: z.output<typeof webhooksSchema>;
  }
}

/** The service account whose tasks and messages a webhook's are. */
export function accountOf({ name, as }: Pick<Webhook, 'name' | 'as'>): string {
  return as ?? `${name}-webhook`;
}

export function webhookAccounts({ webhooks }: Config): Record<string, ServiceAccount> {
  const own = Object.entries(webhooks).filter(([, { as }]) => !as);
  return Object.fromEntries(own.map(([name, { channel }]) => [accountOf({ name }), { role: 'member', channel }]));
}

export function checkWebhooks({ webhooks, runbooks, serviceAccounts }: Config): string[] {
  return Object.entries(webhooks).flatMap(([name, hook]) => {
    const ofAccount =
      hook.as && !Object.hasOwn(serviceAccounts, hook.as)
        ? [`webhooks.${name}.as: there is no "${hook.as}" under serviceAccounts.`]
        : [];
    const ofRunbooks = (['offer', 'run'] as const).flatMap((key) =>
      Object.entries(hook[key]).flatMap(([called, values]) => {
        const where = `webhooks.${name}.${key}.${called}`;
        const params = runbooks.all.find((runbook) => runbook.name === called)?.params;
        if (!params)
          return `${where}: there is no such runbook. There are: ${runbooks.all.map((one) => one.name).join(', ') || 'none'}.`;
        const stray = Object.keys(values).filter((param) => !Object.hasOwn(params, param));
        // A person who presses a button can fill in a form. A machine cannot.
        const lacking = Object.keys(params).filter(
          (param) => key === 'run' && !Object.hasOwn(values, param) && params[param]?.default === undefined,
        );
        return [
          ...stray.map(
            (param) =>
              `${where}.${param}: ${called} has no such parameter. It has: ${Object.keys(params).join(', ') || 'none'}.`,
          ),
          ...lacking.map((param) => `${where}: it lacks ${param}, which has no default.`),
        ];
      }),
    );
    return [...ofAccount, ...ofRunbooks];
  });
}
