import { listAllows } from '../../src/core/types/access.ts';
import { messageOf } from '../../src/lib/errors.ts';
import { createMcpServer, type McpServer, serveTool } from '../common/mcp-server.ts';
import type { GitSettings } from './contract/settings.ts';
import { GIT_TOOLS, type GitOutput } from './contract/tools.ts';
import { diff } from './diff.ts';
import { log } from './log.ts';
import { createPullRequest } from './pull-request.ts';
import { read } from './read.ts';
import { Repository } from './repository.ts';
import { search } from './search.ts';

export function createGitServer(settings: GitSettings): McpServer {
  const server = createMcpServer('git');
  serveTool(server, 'repositories', {
    ...GIT_TOOLS.repositories,
    idempotent: true,
    async run(_args, caller, { signal }) {
      const isAllowed = (name: string): boolean => (caller?.projects ?? []).every((list) => listAllows(list, name));
      const all = Object.keys(settings.repositories)
        .filter(isAllowed)
        .map((name) => new Repository(settings, name, signal));
      return { repositories: await Promise.all(all.map(describe)) };
    },
  });
  serveTool(server, 'log', {
    ...GIT_TOOLS.log,
    idempotent: true,
    run: (args, caller, { signal }) => log(new Repository(settings, args.repository, signal), args, caller?.zone),
  });
  serveTool(server, 'diff', {
    ...GIT_TOOLS.diff,
    idempotent: true,
    run: (args, _caller, { signal }) => diff(new Repository(settings, args.repository, signal), args),
  });
  serveTool(server, 'search', {
    ...GIT_TOOLS.search,
    idempotent: true,
    run: (args, _caller, { signal }) => search(new Repository(settings, args.repository, signal), args),
  });
  serveTool(server, 'read', {
    ...GIT_TOOLS.read,
    idempotent: true,
    run: (args, _caller, { signal }) => read(new Repository(settings, args.repository, signal), args),
  });
  const { github, timeoutSeconds } = settings;
  if (github) {
    serveTool(server, 'create_pull_request', {
      ...GIT_TOOLS.create_pull_request,
      idempotent: true,
      run: (args, _caller, { signal }) =>
        createPullRequest(
          { ...github, timeoutSeconds, signal },
          new Repository(settings, args.repository, signal),
          args,
        ),
    });
  }
  return server;
}

/** A repository that cannot be read does not spoil the list. */
async function describe(repository: Repository): Promise<GitOutput<'repositories'>['repositories'][number]> {
  const { name, github } = repository;
  try {
    const latest = ['--sort=-committerdate', '--count=50', '--format=%(refname:lstrip=2)', 'refs/heads'];
    const branches = (await repository.run(['for-each-ref', ...latest])).text.split('\n').filter(Boolean);
    const branch = (await repository.run(['symbolic-ref', '--quiet', '--short', 'HEAD'])).text.trim() || null;
    return { name, branch, branches, github, problem: null };
  } catch (error) {
    return { name, branch: null, branches: [], github, problem: messageOf(error) };
  }
}
