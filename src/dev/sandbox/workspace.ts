import { Faults } from './api/faults.ts';
import { RateLimits } from './api/rate-limits.ts';
import { EventSender } from './delivery/event-sender.ts';
import { MessageEvents } from './delivery/message-events.ts';
import { APP } from './identity.ts';
import { type Call, COMMANDS, type Trouble } from './model.ts';
import { Files } from './state/files.ts';
import { Grants } from './state/grants.ts';
import { History } from './state/history.ts';
import { Installation } from './state/installation.ts';
import { Roster } from './state/roster.ts';
import { Store } from './state/store.ts';
import { Views } from './state/views.ts';
import { Timers } from './timers.ts';

const SLACK_RETRY_DELAYS_MS = [0, 60_000, 300_000];

export interface WorkspaceOptions {
  /** Without it, nothing outlives the sandbox. */
  dataDir?: string;
  /** The clock for timestamps and for the expiry of triggers and response URLs. */
  now?: () => Date;
  retryDelaysMs?: number[];
  /** False lifts Slack's published rate limits. */
  limits?: boolean;
  /** False makes it a workspace without Slack's agent features. */
  agentFeatures?: boolean;
  /** Makes it one workspace of an Enterprise Grid organisation. */
  grid?: boolean;
}

/** Where a response URL posts. */
export interface ResponseTarget {
  user: string;
  channel: string;
  /** The message whose button was clicked. */
  sourceTs?: string;
}

export interface Workspace {
  baseUrl: string;
  now: () => Date;
  store: Store;
  timers: Timers;
  enterpriseId: string | undefined;
  installation: Installation;
  /** The app's slash commands. */
  commands: Set<string>;
  roster: Roster;
  history: History;
  files: Files;
  views: Views;
  /** Each trigger's subject is the person who acted. */
  triggers: Grants<string>;
  responseUrls: Grants<ResponseTarget>;
  sender: EventSender;
  events: MessageEvents;
  trouble: Trouble;
  faults: Faults;
  rateLimits: RateLimits | null;
  calls: Call[];
}

export function openWorkspace(baseUrl: string, options: WorkspaceOptions): Workspace {
  const { dataDir, now = () => new Date(), retryDelaysMs = SLACK_RETRY_DELAYS_MS, limits = true } = options;
  const store = new Store(dataDir);
  const timers = new Timers();
  const noAgentFeatures = options.agentFeatures === false;
  const trouble = { rateLimits: false, droppedReplies: false, doubleDelivery: false, noAgentFeatures, refusal: null };
  const roster = new Roster(store);
  const history = new History(store, roster, now);
  const sender = new EventSender({ store, timers, trouble, retryDelaysMs });
  const installation = new Installation();
  return {
    baseUrl,
    now,
    store,
    timers,
    enterpriseId: options.grid ? APP.enterpriseId : undefined,
    installation,
    commands: new Set(COMMANDS),
    roster,
    history,
    files: new Files(store),
    views: new Views(store),
    triggers: new Grants({ lifetimeMs: 3000, uses: 1 }, now),
    responseUrls: new Grants({ lifetimeMs: 30 * 60_000, uses: 5 }, now),
    sender,
    events: new MessageEvents({ roster, history, sender, installation, baseUrl }),
    trouble,
    faults: new Faults(trouble),
    rateLimits: limits ? new RateLimits(now) : null,
    calls: [],
  };
}
