import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRequestError } from '@slack/web-api';
import { isUncertain, type Obstacle, obstacleInDirect } from '../../../core/outbox/slack-errors.ts';
import { authorityFix } from '../../../lib/proxy/diagnose.ts';
import { errorCode, retryAfterMs } from '../api.ts';

/** What one trial's refusal means. */
export interface Trial {
  name: string;
  /** Errand goes without it, so a refusal is only a warning. */
  optional?: boolean;
  /** What it needs, if Slack does not say. By default, `chat:write`. */
  scope?: string;
  /** For a failure whose error says nothing better. */
  fix?: string;
}

const BY_ERROR: [RegExp, string][] = [
  [
    /^messages_tab_disabled$/,
    "In the app's settings, under App Home, turn on the Messages Tab and allow users to send messages from it.",
  ],
  [
    /^(?:invalid_auth|not_authed|token_revoked|token_expired|account_inactive)$/,
    'Install the app again, and set SLACK_BOT_TOKEN to its new token.',
  ],
  [/^(?:ekm_)?access_denied$|^accesslimited$/, "Ask the workspace's admin what restricts the app, or this network."],
];

const BY_OBSTACLE: Partial<Record<Obstacle, string>> = {
  person: 'Check the member id: it must be an active person of this workspace, who may use the app.',
  restricted: "Ask the workspace's admin to let the app post there.",
  locked: "Ask the workspace's admin to allow editing and deleting messages. Errand keeps its cards current that way.",
  file: "Ask the workspace's admin to allow file uploads, and to check that there is storage left.",
};

/** The error comes first, since one trial can fail for many reasons. */
export function fixFor(error: unknown, { optional, scope = 'chat:write', fix }: Trial): string {
  const code = errorCode(error);
  if (retryAfterMs(error) !== null) return 'Slack is limiting calls. Run this again in a few minutes.';
  if (error instanceof WebAPIHTTPError ? error.statusCode >= 500 : code && isUncertain(code))
    return "The fault is Slack's, or a gateway's on the way. Run this again in a few minutes.";
  if (error instanceof WebAPIRequestError || error instanceof WebAPIHTTPError)
    return authorityFix(error) ?? 'Check the network and any proxy, and run this again.';
  if (optional && fix) return fix;
  if (error instanceof WebAPIPlatformError && code === 'missing_scope') {
    const { needed = scope } = error.data as { needed?: string };
    return `Add the scope ${needed} under OAuth & Permissions, and install the app again.`;
  }
  const obstacle = code ? obstacleInDirect(code) : null;
  return (
    BY_ERROR.find(([pattern]) => pattern.test(code ?? ''))?.[1] ??
    (obstacle && BY_OBSTACLE[obstacle]) ??
    fix ??
    'Compare the app with "errand manifest". If they agree, please report this output as a bug.'
  );
}
