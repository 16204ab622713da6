import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { defineWorkflow } from '../../../../src/core/tasks/define-workflow.ts';
import { TOKEN_SCOPES, type TokenScope } from '../../../../src/features/tokens/scopes.ts';
import type { Bot, Teammate } from '../../../support/bot.ts';
import { tokenFor } from '../mcp/support.ts';

export type Caller = Awaited<ReturnType<typeof callerOf>>;

const ajv = new Ajv2020({ strict: false });
addFormats(ajv);
/** The JSON pointer of each operation, and the pattern of its method and path. */
let operations: { route: RegExp; pointer: string }[] | undefined;

/** The document lets answers gain fields. Here a field that it does not name is a leak, so objects are closed. */
function closeObjects(_key: string, value) {
  return value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value;
}

async function loadDocument(bot: Bot, headers: Record<string, string>) {
  const text = await (await fetch(`${bot.url}/api/v1/openapi.json`, { headers })).text();
  const document = JSON.parse(text, closeObjects);
  ajv.addSchema(document, 'api');
  return Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => ({
      route: new RegExp(`^${method.toUpperCase()} ${path.replace(/\{\w+\}/g, '[^/]+')}$`),
      pointer: `api#/paths/${encodeURIComponent(path.replaceAll('/', '~1'))}/${method}`,
    })),
  );
}

/** A program with this person's token. Each answer that it gets is checked against the OpenAPI document. */
export async function callerOf(bot: Bot, person: Teammate = bot.newPerson(), scopes: TokenScope[] = [...TOKEN_SCOPES]) {
  const token = await tokenFor(bot, person, { scopes });
  const auth = { authorization: `Bearer ${token}` };
  operations ??= await loadDocument(bot, auth);

  async function send(method: string, path: string, given?: unknown, headers: Record<string, string> = {}) {
    const init = {
      method,
      headers: { ...auth, ...headers },
      body: given === undefined ? undefined : JSON.stringify(given),
    };
    const response = await fetch(`${bot.url}/api/v1${path}`, init);
    const { status } = response;
    const body = await response.json();
    const pointer = operations.find(({ route }) => route.test(`${method} /api/v1${path.split('?')[0]}`))?.pointer;
    const fits = ajv.getSchema(`${pointer}/responses/${status}/content/application~1json/schema`);
    if (!fits?.(body)) {
      const why = fits ? ajv.errorsText(fits.errors) : 'no such status';
      throw new Error(`${method} ${path} gave ${status}, not as documented (${why}): ${JSON.stringify(body)}`);
    }
    return { status, body, headers: response.headers };
  }
  return {
    person,
    token,
    auth,
    send,
    get: (path: string) => send('GET', path),
    post: (path: string, body?: unknown, headers?: Record<string, string>) => send('POST', path, body, headers),
    asks: async (text: string) => (await send('POST', '/ask', { text })).body,
  };
}

export const ORDER_FORM = {
  title: 'Order',
  submit: 'Send',
  close: 'Cancel',
  fields: [
    { kind: 'text', name: 'dish', label: 'Dish', maxLength: 20 },
    { kind: 'date', name: 'day', label: 'Day', optional: true },
    {
      kind: 'select',
      name: 'size',
      label: 'Size',
      value: 's',
      options: [
        { value: 's', label: 'Small' },
        { value: 'l', label: 'Large' },
      ],
    },
  ],
};

/** Asks a question that a form or any words can answer. */
export const lunch = defineWorkflow({
  name: 'lunch',
  version: 1,
  title: 'Lunch',
  trigger: /^order lunch$/,
  start: 'order',
  states: {
    order: {
      label: 'Order',
      async run(task) {
        const view = { summary: 'What for lunch?', parts: [{ kind: 'text', text: 'What for lunch?' }] };
        const choices = [{ value: 'menu', label: 'From the menu', form: ORDER_FORM }];
        const { text, values } = await task.ask({ view, choices, acceptsText: true });
        return { done: `Ordered ${text ?? [values.dish, values.size, String(values.day)].join(', ')}` };
      },
    },
  },
});

/** Runs until it is cancelled. */
export const endless = defineWorkflow({
  name: 'endless',
  version: 1,
  title: 'Endless',
  trigger: /^boil the ocean$/,
  start: 'boil',
  states: {
    boil: {
      label: 'Boil',
      run: ({ signal }) => new Promise((_resolve, reject) => signal.addEventListener('abort', reject)),
    },
  },
});
