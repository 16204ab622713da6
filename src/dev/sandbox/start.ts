import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { RateLimits } from './api/rate-limits.ts';
import { attachRoutes } from './http/routes.ts';
import { APP } from './identity.ts';
import { copy } from './json.ts';
import { revokeToken, uninstall } from './people/admin.ts';
import { click } from './people/clicks.ts';
import { runCommand, runShortcut } from './people/commands.ts';
import { closeModal, submit } from './people/modals.ts';
import { edit, openAppTab, pressStop, say, updatePerson } from './people/talk.ts';
import type { Sandbox, SandboxOptions } from './sandbox.ts';
import type { Manifest } from './state/installation.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  // Outlasts the clients' idle time, so that only a planned fault ever resets a connection under them.
  const server = createServer({ keepAliveTimeout: 120_000 });
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  try {
    const workspace = openWorkspace(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`, options);
    attachRoutes(server, workspace);
    return driverOf(workspace, server);
  } catch (error) {
    await closeServer(server);
    throw error;
  }
}

function driverOf(workspace: Workspace, server: Server): Sandbox {
  const { baseUrl, roster, history, views, files, sender, events, faults, store } = workspace;
  return {
    url: baseUrl,
    apiUrl: `${baseUrl}api/`,
    botToken: APP.botToken,
    appToken: APP.appToken,
    signingSecret: APP.signingSecret,
    teamId: APP.teamId,
    enterpriseId: workspace.enterpriseId,
    botUserId: APP.botUserId,
    deliverOverHttp: (url) => sender.deliverOverHttp(url),

    addPerson: (person) => roster.addPerson(person),
    updatePerson: async (id, changes) => updatePerson(id, changes, workspace),
    addCommand: (command) => void workspace.commands.add(command),
    addChannel: (channel) => roster.addChannel(channel),
    setGroup: (id, members) => roster.groups.set(id, { id, members: [...members] }),
    dmChannel: (user) => roster.dmChannel(user).id,
    openConversation: (members) => roster.openConversation(members),

    install: (manifest) => workspace.installation.install(manifest as Manifest),
    revokeToken: (which = 'bot') => revokeToken(which, workspace),
    uninstall: () => uninstall(workspace),

    say: async (saying) => {
      const { ts, delivery } = say(saying, workspace);
      return { ...(await delivery), ts };
    },
    edit: async (change) => edit(change, workspace),
    command: (command) => runCommand(command, workspace),
    click: async (choice) => click(choice, workspace),
    shortcut: async (shortcut) => runShortcut(shortcut, workspace),
    pressStop: async (stop) => pressStop(stop, workspace),
    openHome: async (user) => openAppTab(user, 'home', workspace),
    submit: (submission) => submit(submission, workspace),
    closeModal: (user) => closeModal(user, workspace),
    redeliver: (ts) => events.redeliver(ts),

    messages: (filter) => copy(history.list(filter)),
    home: (user) => copy(views.home(user)),
    modal: (user) => copy(views.modal(user)),
    fileContent: (fileId) => files.content(fileId),
    calls: workspace.calls,
    onChange: (listener) => store.onChange(listener),
    connections: () => sender.sockets.count(),

    fail: (fault) => faults.plan(fault),
    clearFaults: () => faults.clear(),
    setTrouble: (trouble) => {
      Object.assign(workspace.trouble, trouble);
      store.changed();
    },
    enforceLimits: () => {
      workspace.rateLimits ??= new RateLimits(workspace.now);
    },
    dropSockets: () => sender.sockets.drop(),
    silenceSockets: () => sender.sockets.silence(),
    close: () => {
      workspace.timers.stop();
      sender.close();
      return closeServer(server);
    },
  };
}

function closeServer(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve());
    server.closeAllConnections();
  });
}
