import type { View } from './content/block-types.ts';
import type { Call, Channel, Delivery, Fault, MessageFilter, Person, SandboxMessage, Trouble } from './model.ts';
import type { Click } from './people/clicks.ts';
import type { Command, Shortcut } from './people/commands.ts';
import type { Submission } from './people/modals.ts';
import type { Edit, PersonChanges, Saying, Stop } from './people/talk.ts';
import type { WorkspaceOptions } from './workspace.ts';

export interface SandboxOptions extends WorkspaceOptions {
  /** 0, the default, takes any free port. */
  port?: number;
}

/** A running Slack stand-in, and the means to play the people in it. */
export interface Sandbox {
  /** The page. */
  url: string;
  apiUrl: string;
  botToken: string;
  appToken: string;
  signingSecret: string;
  teamId: string;
  /** Set with the option `grid`. */
  enterpriseId?: string;
  botUserId: string;
  /** Sends signed POSTs to a loopback URL in place of Socket Mode; null goes back to sockets. */
  deliverOverHttp(url: string | null): void;

  addPerson(person: Person): void;
  /** Sends `user_change`. */
  updatePerson(id: string, changes: PersonChanges): Promise<Delivery>;
  addChannel(channel: Omit<Channel, 'dmWith'>): void;
  /** Adds a slash command, such as `/desk`, to the app. */
  addCommand(command: string): void;
  /** Creates a user group, or replaces its members. */
  setGroup(id: string, members: string[]): void;
  dmChannel(user: string): string;
  /** The id of a DM between two people, or of a group DM. With `botUserId` among the members, the bot is in it. */
  openConversation(members: string[]): string;

  /** Installs the app afresh, with only the manifest's scopes and events. Its tokens work again. */
  install(manifest: object): void;
  revokeToken(which?: 'bot' | 'app'): Promise<void>;
  uninstall(): Promise<void>;

  // What people do. Each resolves once the app has acked or the first attempt has failed.
  say(saying: Saying): Promise<Delivery & { ts: string }>;
  edit(edit: Edit): Promise<Delivery>;
  command(command: Command): Promise<Delivery>;
  click(click: Click): Promise<Delivery>;
  shortcut(shortcut: Shortcut): Promise<Delivery>;
  /** Slack's Stop button, in a thread whose `agentStatus` is `processing`. */
  pressStop(stop: Stop): Promise<Delivery>;
  openHome(user: string): Promise<Delivery>;
  submit(submission: Submission): Promise<Delivery>;
  closeModal(user: string): Promise<void>;
  /** Sends a message's events again, as retries. */
  redeliver(ts: string): Promise<void>;

  /** Copies, oldest first, ephemerals included. */
  messages(filter?: MessageFilter): SandboxMessage[];
  home(user: string): View | undefined;
  modal(user: string): View | undefined;
  fileContent(fileId: string): Buffer;
  /** The latest Web API calls and posts to response URLs. */
  calls: Call[];
  onChange(listener: () => void): () => void;
  /** Open sockets, less the silenced ones. */
  connections(): number;

  fail(fault: Fault): void;
  /** Forgets the faults that `fail` planned and that have not struck yet. */
  clearFaults(): void;
  setTrouble(trouble: Partial<Trouble>): void;
  /** For a sandbox that was started without Slack's rate limits. */
  enforceLimits(): void;
  dropSockets(): void;
  /** The current sockets stay open, but deliver nothing and answer no pings. */
  silenceSockets(): void;
  close(): Promise<void>;
}
