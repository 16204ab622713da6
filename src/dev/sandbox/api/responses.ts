import { SlackError } from '../slack-error.ts';
import type { ResponseTarget, Workspace } from '../workspace.ts';
import type { Args } from './arguments.ts';
import { deleteAsBot, postAsBot, reviseAsBot } from './bot-messages.ts';

export function issueResponseUrl(target: ResponseTarget, { baseUrl, responseUrls }: Workspace): string {
  return `${baseUrl}response/${responseUrls.issue(target)}`;
}

export function useResponseUrl(token: string, args: Args, workspace: Workspace): void {
  const result = workspace.responseUrls.redeem(token);
  if ('refusal' in result) throw new SlackError(result.refusal === 'used' ? 'used_url' : 'expired_url');
  respond(result.subject, args, workspace);
}

/** Answers a command or a click. Unlike the Web API, this works in channels that the bot has not joined. */
export function respond({ user, channel, sourceTs }: ResponseTarget, args: Args, workspace: Workspace): void {
  const source = sourceTs === undefined ? undefined : workspace.history.get(sourceTs);
  if (String(args.delete_original) === 'true') {
    if (source) deleteAsBot(source, workspace);
  } else if (source && String(args.replace_original) !== 'false') {
    // The answer to a click replaces the clicked message unless it says otherwise.
    reviseAsBot(args, source, workspace);
  } else {
    postAsBot(args, { channel, ephemeralTo: args.response_type === 'in_channel' ? undefined : user }, workspace);
  }
}
