import type { Address } from '../types/chat.ts';
import type { Audience, Request } from '../types/request.ts';
import { isService } from '../types/service-account.ts';
import type { Route } from '../types/task.ts';

/** Fixes where a task's messages go, before any of its work is done. */
export function routeFor(taskId: string, request: Request, wanted: Audience): Route {
  // A service account has no DM.
  const audience = isService(request.person) ? 'origin' : wanted;
  const { via, channel, direct, ts, threadTs, responseUrl, timer } = request.origin;
  // A digest waiting for its budget must not hold up a reply in the same DM.
  const directLane = timer?.bulk ? taskId : `${request.workspace}:${request.person}`;
  const inDirect: Route = { card: { kind: 'direct' }, quick: null, lane: directLane };
  if (via === 'home') return { ...inDirect, quick: { kind: 'home' } };
  if (!channel || (timer?.schedule && audience === 'private')) return inDirect;

  const root = threadTs ?? ts;
  if (root && (direct || audience === 'origin')) {
    return { card: { kind: 'channel', channel, threadTs: root }, quick: null, lane: `${channel}:${root}` };
  }
  // A command has no message to answer under, so its card starts the thread. Errand may not be in the conversation.
  if (via === 'timer' || direct || audience === 'origin') {
    const lane = direct ? directLane : timer ? taskId : channel;
    return { card: { kind: 'channel', channel, responseUrl }, quick: null, lane };
  }
  return { ...inDirect, quick: { kind: 'ephemeral', channel, threadTs, responseUrl, orDirect: true } };
}

/** The thread of the task's card. */
export function threadOf(taskId: string, { card }: Route): Address {
  return card.kind === 'channel' && card.threadTs ? card : { kind: 'reply', parentId: taskId };
}

/** A person asked in Slack, and is looking there for the answer. */
export function isWatched({ origin }: Request): boolean {
  return ['message', 'command', 'click'].includes(origin.via);
}

export function isPublic(request: Request, { card }: Route): boolean {
  return card.kind === 'channel' && !request.origin.direct;
}
