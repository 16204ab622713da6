import { defineWorkflow } from '../../src/core/tasks/define-workflow.ts';
import type { Bot, Teammate } from '../support/bot.ts';

export const ADMIN = 'U0CONSOLEADMIN';

export function addAdmin(bot: Bot): Teammate {
  bot.slack.addPerson({ id: ADMIN, name: 'admin', tz: 'America/New_York', locale: 'en-US' });
  return bot.person(ADMIN);
}

/** "flaky WORDS" fails at its first try. */
export function flaky() {
  const tried = new Set<string>();
  return defineWorkflow<{ fetch: unknown }>({
    name: 'flaky',
    version: 1,
    title: 'Fetch the nightly figures',
    trigger: /^flaky/,
    start: 'fetch',
    states: {
      fetch: {
        label: 'Fetch',
        run({ id }) {
          if (tried.has(id)) return { done: 'Fetched.' };
          tried.add(id);
          throw new Error('The warehouse did not answer in 30 s.');
        },
      },
    },
  });
}

export async function linkFor(person: Teammate): Promise<string> {
  await person.runs('/errand console');
  const link = /https?:\/\/[^\s"<>]+\/console\/enter\/\w+/.exec(
    JSON.stringify(person.sees({ channel: person.dm }).at(-1)),
  );
  if (!link) throw new Error('Errand sent no link.');
  return link[0];
}

export function visit(link: string, init: RequestInit = {}): Promise<Response> {
  return fetch(link, { redirect: 'manual', ...init });
}

export type Console = Awaited<ReturnType<typeof signIn>>;

export async function signIn(bot: Bot, person: Teammate) {
  const cookie = (await visit(await linkFor(person))).headers.get('set-cookie')?.split(';')[0] ?? '';
  const send = (path: string, init: RequestInit = {}) =>
    visit(`${bot.url}/console${path}`, { ...init, headers: { cookie, ...init.headers } });
  const answer = async (response: Response) => ({ status: response.status, body: await response.json() });
  return {
    cookie,
    send,
    status: async (path: string) => (await send(`/api/${path}`)).status,
    async get(path: string) {
      const { status, body } = await answer(await send(`/api/${path}`));
      if (status !== 200) throw new Error(`${path}: ${status} ${JSON.stringify(body)}`);
      return body;
    },
    async post(path: string, body: object = {}) {
      const headers = { 'content-type': 'application/json' };
      const result = await answer(await send(`/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) }));
      await bot.idle();
      return result;
    },
  };
}
