import { createHmac, timingSafeEqual } from 'node:crypto';
import {
  defineFeature,
  defineWorkflow,
  type Part,
  runButton,
  type Services,
  type WebRoute,
  type Workflow,
} from '../../index.ts';
import { messageOf } from '../../lib/errors.ts';
import { hashOf } from '../../lib/ids.ts';
import { asLine, BadDelivery, type WebhookDelivery } from './delivery.ts';
import { readAlertmanager } from './formats/alertmanager.ts';
import { readGithub } from './formats/github.ts';
import { readPlainJson } from './formats/json.ts';
import { checkWebhooks, type Webhook, webhookAccounts, webhooksSchema } from './settings.ts';
import { listThreads, webhookTables } from './store.ts';
import { createWebhookIntake } from './take-in.ts';
import { headlineOf, offerButtons } from './views.ts';
import { localized, messages, wording } from './wording.ts';

const PAGE = 15;

/** In constant time. */
function isSame(given: string | null, wanted: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(given ?? '')), Buffer.from(hashOf(wanted)));
}

function isGenuine({ format, token, secret }: Webhook, headers: Headers, body: Buffer): boolean {
  const signature = secret && `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  if (signature && !isSame(headers.get('x-hub-signature-256'), signature)) return false;
  // GitHub can send no token.
  return (
    !token ||
    format === 'github' ||
    isSame(/^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? null, token)
  );
}

function readDelivery(hook: Webhook, headers: Headers, bytes: Buffer): WebhookDelivery | null {
  let body: unknown;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    // GitHub's default is a form, with the JSON in one field.
    const isForm = hook.format === 'github' && text.startsWith('payload=');
    body = JSON.parse(isForm ? (new URLSearchParams(text).get('payload') ?? '') : text);
  } catch (error) {
    throw new BadDelivery(`The body is not JSON in UTF-8: ${asLine(messageOf(error))}`);
  }
  const t = messages(hook.language).webhooks;
  if (hook.format === 'alertmanager') return readAlertmanager(body, t);
  return hook.format === 'github' ? readGithub(body, headers, hook, t) : readPlainJson(body, headers, hook);
}

function hookRoute(services: Pick<Services, 'workspace' | 'clock' | 'config' | 'commit'>): WebRoute {
  const takeIn = createWebhookIntake(services);
  const refusal = (status: number, error: string, message: string) => ({ status, body: { error, message } });
  return async ({ params: { name = '' }, headers, body }) => {
    const { webhooks } = services.config();
    const entry = Object.hasOwn(webhooks, name) ? webhooks[name] : undefined;
    if (!entry) return refusal(404, 'not_found', 'There is no webhook of that name.');
    const hook = { ...entry, name };
    if (!isGenuine(hook, headers, body))
      return refusal(401, 'unauthorized', `The ${hook.secret ? 'signature' : 'bearer token'} is missing or wrong.`);
    let delivery: WebhookDelivery | null;
    try {
      delivery = readDelivery(hook, headers, body);
    } catch (error) {
      if (error instanceof BadDelivery) return refusal(400, 'bad_request', error.message);
      if (error instanceof RangeError) return refusal(400, 'bad_request', 'The body is nested too deeply.');
      throw error;
    }
    const status = delivery ? await takeIn({ hook, delivery }) : 'ignored';
    if (status === 'key_reused')
      return refusal(409, 'idempotency_key_reused', 'That Idempotency-Key was sent before with another body.');
    return { status: 200, body: { status } };
  };
}

/** `/errand alerts`, and a storm's Show button. */
function alertsWorkflow({ db, config }: Pick<Services, 'db' | 'config'>): Workflow {
  return defineWorkflow<{ storm?: string; offset?: number }>({
    name: 'alerts',
    version: 1,
    command: 'alerts',
    title: localized((t) => t.webhooks.title),
    risk: 'read',
    significance: 'aside',
    async run({ person, language, chat }, { storm, offset = 0 }) {
      const { webhooks: t, button } = messages(language);
      const hooks: string[] = [];
      for (const [name, { channel }] of Object.entries(config().webhooks))
        if (await chat.isMember(person.id, channel)) hooks.push(name);
      const threads = await listThreads(db, person.workspace, { hooks, storm, offset, limit: PAGE + 1 });
      if (threads.length === 0) return t.nothingFiring;
      const items = threads.slice(0, PAGE).map(
        ({ notice }): Part => ({
          kind: 'item',
          title: headlineOf(notice, t),
          detail: notice.lines[0] ?? '',
          buttons: offerButtons(notice),
        }),
      );
      const pages = [
        ...(offset > 0 ? [runButton(button.previous, 'alerts', { storm, offset: offset - PAGE })] : []),
        ...(threads.length > PAGE ? [runButton(button.next, 'alerts', { storm, offset: offset + PAGE })] : []),
      ];
      return { view: { summary: t.title, parts: [...items, { kind: 'buttons', buttons: pages }] } };
    },
  });
}

export const webhooksFeature = defineFeature({
  name: 'webhooks',
  uses: ['runbooks'],
  wording,
  sections: () => ({ webhooks: webhooksSchema }),
  checkConfig: checkWebhooks,
  serviceAccounts: webhookAccounts,
  tables: webhookTables,
  setUp: (services) => ({
    workflows: [alertsWorkflow(services)],
    routes: { 'POST /hooks/:name': hookRoute(services) },
    helpTopic: 'team',
    help: (language) =>
      Object.keys(services.config().webhooks).length > 0 ? [services.words(language).webhooks.help] : [],
  }),
});
