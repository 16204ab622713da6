import { z } from 'zod';
import { ToolRefusal } from '../../src/lib/errors.ts';
import { ApiRefusal, callApi, type JsonApi, nullIfMissing } from '../common/json-api.ts';
import type { GitArguments, GitOutput } from './contract/tools.ts';
import type { Repository } from './repository.ts';

const ADVICE = {
  401: 'Check git.github.token.',
  403: 'The token may not write pull requests there, or a rate limit is used up.',
  404: "Check the repository's github setting, and that the token may see it.",
  422: 'Both branches must be on GitHub, and the head must have commits that the base lacks.',
};

const pullSchema = z.object({ number: z.int(), html_url: z.string(), title: z.string() });

type Opened = GitOutput<'create_pull_request'>;

/** GitHub keeps one open pull request for a pair of branches, so that pair finds it again after a lost reply. */
export async function createPullRequest(
  { url, token, ...limits }: { url: string; token: string } & Pick<JsonApi, 'timeoutSeconds' | 'signal'>,
  { name, github }: Repository,
  { head, base, title, body, draft }: GitArguments<'create_pull_request'>,
): Promise<Opened> {
  if (!github) throw new ToolRefusal('not_on_github', `Set git.repositories.${name}.github to its owner/name first.`);
  const headers = { authorization: `Bearer ${token}`, accept: 'application/vnd.github+json' };
  const api = { name: 'GitHub', base: url, headers, advice: ADVICE, ...limits };
  const path = `/repos/${github}/pulls`;

  async function findOpen(): Promise<Opened | null> {
    // GitHub ignores a head that comes without its owner.
    const query = new URLSearchParams({
      state: 'open',
      base,
      head: head.includes(':') ? head : `${github?.split('/')[0]}:${head}`,
    });
    const [pull] = (await callApi(api, { path: `${path}?${query}` }, z.array(pullSchema)).catch(nullIfMissing)) ?? [];
    return pull ? opened(pull, false) : null;
  }

  const earlier = await findOpen();
  if (earlier) return earlier;
  try {
    return opened(
      await callApi(api, { method: 'POST', path, body: { head, base, title, body, draft } }, pullSchema),
      true,
    );
  } catch (error) {
    const late = error instanceof ApiRefusal && error.status === 422 ? await findOpen() : null;
    if (!late) throw error;
    return late;
  }
}

function opened({ number, html_url: url, title }: z.output<typeof pullSchema>, created: boolean): Opened {
  return { number, url, title, created };
}
