import { WebAPIHTTPError, WebAPIRateLimitedError } from '@slack/web-api';
import { messageOf } from '../../lib/errors.ts';
import { authorityFix, type NetworkFault, proxyFaultOnWayTo } from '../../lib/proxy/diagnose.ts';

/** `api.test` needs no token, so a refusal on the way to it is the proxy's. */
export function proxyFaultBeforeSlack(apiUrl: string): Promise<NetworkFault | null> {
  return proxyFaultOnWayTo(new URL('api.test', apiUrl));
}

/** Who is at fault when a call got no verdict from Slack: a limit, the proxy, a certificate, Slack, or the network. */
export async function whyUnanswered(error: unknown, apiUrl: string): Promise<NetworkFault> {
  if (error instanceof WebAPIRateLimitedError)
    return { detail: 'Slack is limiting calls (HTTP 429).', fix: `Try again in ${error.retryAfter} s.` };
  const proxy = await proxyFaultBeforeSlack(apiUrl);
  if (proxy) return proxy;
  if (error instanceof WebAPIHTTPError && error.statusCode >= 500) {
    const fix = "The fault is Slack's, or a gateway's on the way. Try again in a few minutes.";
    return { detail: `${apiUrl} answered HTTP ${error.statusCode}.`, fix };
  }
  return {
    detail: `Slack cannot be reached at ${apiUrl} (${messageOf(error)}).`,
    fix: authorityFix(error) ?? 'Check the network, and SLACK_API_URL if it is set.',
  };
}
