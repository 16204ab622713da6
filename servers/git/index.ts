import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';

/** Opening a pull request makes up to this many requests, each with the whole time limit. */
const MOST_REQUESTS = 3;

export async function build({ config: { git } }: ServerNeeds): Promise<BuiltServer | null> {
  if (!git) return null;
  const { createGitServer } = await import('./server.ts');
  const [first, second] = Object.keys(git.repositories);
  return {
    server: createGitServer(git),
    timeoutSeconds: git.timeoutSeconds * MOST_REQUESTS + 5,
    projectOf: (tool, { repository }) =>
      tool === 'repositories' || !first ? null : (repository ?? (second ? null : first)),
  };
}
