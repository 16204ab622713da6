import { shorten } from '../../../index.ts';
import { holds } from '../../../lib/conditions.ts';
import { fingerprint, newId } from '../../../lib/ids.ts';
import { fillText, placeholdersIn, valueAt } from '../../../lib/text/placeholders.ts';
import { asLine, asLink, BadDelivery, singleEvent, type WebhookDelivery } from '../delivery.ts';
import type { Webhook } from '../settings.ts';

const LISTED_FIELDS = 10;
const TITLE_FIELDS = ['title', 'text', 'message', 'summary'];

export function readPlainJson(body: unknown, headers: Headers, hook: Webhook): WebhookDelivery {
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw new BadDelivery('The body must be a JSON object.');
  const needed = placeholdersIn([hook.thread, holds(hook.when, (name) => valueAt(body, name)) && hook.run]);
  const lacking = needed.find((name) => (valueAt(body, name) ?? '') === '');
  if (lacking) throw new BadDelivery(`The body lacks "${lacking}", which this webhook needs.`);
  const key = headers.get('idempotency-key') || newId();
  const fill = (template: string): string => fillText(template, (name) => valueAt(body, name));
  const titled = hook.title ? undefined : TITLE_FIELDS.find((name) => typeof valueAt(body, name) === 'string');
  const title = asLine(hook.title ? fill(hook.title) : titled && valueAt(body, titled), 1000) || hook.name;
  const link = asLink(valueAt(body, 'url'));
  const fields = Object.entries(body).filter(([name]) => name !== titled && !(link && name === 'url'));
  const lines = fields.slice(0, LISTED_FIELDS).map(([name, value]) => asLine(`${asLine(name, 60)}: ${asLine(value)}`));
  const notice = { state: null, kind: shorten(title, 100), title, lines, link, change: [title, ...lines].join('\n') };
  return {
    ...singleEvent(key, hook.thread ? `thread\n${fill(hook.thread)}` : key, body, notice),
    digest: fingerprint(body),
  };
}
