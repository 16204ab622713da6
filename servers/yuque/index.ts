import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { publishingPolicy } from '../drafts/shared/server.ts';

/** A publication makes up to this many requests. */
const MOST_REQUESTS = 10;

export async function build(needs: ServerNeeds): Promise<BuiltServer | null> {
  const settings = needs.config.publish?.yuque;
  if (!settings) return null;
  const { createYuqueServer } = await import('./server.ts');
  return {
    server: createYuqueServer(settings, needs),
    timeoutSeconds: settings.timeoutSeconds * MOST_REQUESTS,
    ...publishingPolicy(needs.config),
  };
}
