import { APP } from '../identity.ts';
import type { SandboxMessage } from '../model.ts';
import type { PageUpdate } from '../page-protocol.ts';
import { isVisibleTo } from '../state/roster.ts';
import type { Workspace } from '../workspace.ts';
import { type Exchange, HttpError } from './exchange.ts';

const BATCH_MS = 25;

/** Streams one person's view of the workspace as server-sent events. An unknown person gets the first one's. */
export function servePageFeed({ response, query }: Exchange, workspace: Workspace): void {
  const { roster, history, views, sender, store, timers, trouble } = workspace;
  const user = (roster.people.get(query.get('user') ?? '') ?? roster.people.all()[0])?.id;
  if (!user) throw new HttpError(404, 'The sandbox has no people.');
  let shown = new Map<string, SandboxMessage>();
  let scheduled = false;

  const send = (): void => {
    scheduled = false;
    const messages = history.list({ visibleTo: user });
    const current = new Map(messages.map((message) => [message.ts, message]));
    const update: PageUpdate = {
      me: roster.person(user),
      people: roster.people.all(),
      channels: roster.channels.all().filter((channel) => isVisibleTo(channel, user)),
      botUserId: APP.botUserId,
      botConnected: sender.hasRoute,
      trouble,
      home: views.home(user),
      modal: views.modal(user),
      changed: messages.filter((message) => shown.get(message.ts) !== message),
      removed: [...shown.keys()].filter((ts) => !current.has(ts)),
    };
    shown = current;
    response.write(`data: ${JSON.stringify(update)}\n\n`);
  };

  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).write('retry: 1000\n');
  send();
  const unsubscribe = store.onChange(() => {
    if (!scheduled) timers.after(BATCH_MS, send);
    scheduled = true;
  });
  response.on('close', unsubscribe);
}
