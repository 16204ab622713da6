import { z } from 'zod';
import { parseJson } from '../json.ts';
import type { Delivery } from '../model.ts';
import { type PageAction, pageAction } from '../page-protocol.ts';
import { operate } from '../people/clicks.ts';
import { runCommand, runShortcut } from '../people/commands.ts';
import { closeModal, submit } from '../people/modals.ts';
import { edit, openAppTab, pressStop, say } from '../people/talk.ts';
import type { Workspace } from '../workspace.ts';
import { type Exchange, HttpError, readBody, sendJson } from './exchange.ts';

/** Answers `{ error }` where Slack would show the person one, and `{}` otherwise. */
export async function servePageAction({ request, response, query }: Exchange, workspace: Workspace): Promise<void> {
  const action = pageAction.safeParse(parseJson(String(await readBody(request))));
  if (!action.success) throw new HttpError(400, z.prettifyError(action.error));
  try {
    const user = workspace.roster.person(query.get('user') ?? '').id;
    const delivery = await perform(action.data, user, workspace);
    sendJson(response, 200, { error: delivery?.error });
  } catch (error) {
    throw new HttpError(400, error instanceof Error ? error.message : String(error));
  }
}

/** Nobody in Slack waits for an event or hears that it failed, so those actions return no delivery. */
async function perform(action: PageAction, user: string, workspace: Workspace): Promise<Delivery | undefined> {
  switch (action.type) {
    case 'command':
      return runCommand({ ...action, user }, workspace);
    case 'shortcut':
      return runShortcut({ ...action, user }, workspace);
    case 'submit':
      return submit({ ...action, user }, workspace);
    case 'operate': {
      const { surface } = action;
      const message = surface === 'home' || surface === 'modal' ? surface : workspace.history.get(surface);
      if (!message) throw new Error('That message has been deleted.');
      return operate({ ...action, user, message }, workspace);
    }
    case 'say': {
      const files = action.files.map(({ name, base64 }) => ({ name, content: Buffer.from(base64, 'base64') }));
      say({ ...action, user, files }, workspace);
      return;
    }
    case 'edit':
      if (workspace.history.get(action.ts)?.user !== user) throw new Error('You can edit only your own messages.');
      void edit(action, workspace);
      return;
    case 'stop':
      void pressStop({ ...action, user }, workspace);
      return;
    case 'open_tab':
      void openAppTab(user, action.tab, workspace);
      return;
    case 'close_modal':
      void closeModal(user, workspace);
      return;
    case 'trouble':
      Object.assign(workspace.trouble, action.trouble);
      workspace.store.changed();
      return;
  }
}
