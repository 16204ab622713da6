import { Agent, type Dispatcher } from 'undici';
import type { Logger } from '../../core/logger.ts';
import { proxyDispatcher } from '../../lib/proxy/dispatcher.ts';
import { hasProxy, proxyFor } from '../../lib/proxy/index.ts';

/** The socket client ignores the global dispatcher, and tries again without saying why it could not connect. */
export function socketDispatcher(log: Logger): Dispatcher | undefined {
  if (!hasProxy()) return undefined;
  return proxyDispatcher(new Agent({ allowH2: false }), proxyFor, ({ message }) =>
    log.error({ cause: message }, 'Socket Mode cannot get through the proxy'),
  );
}
