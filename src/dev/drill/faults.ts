import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, SharedFault } from './play.ts';
import type { FaultSite, Order } from './point.ts';
import { OPENING_TIME } from './stage/stage.ts';

const OUTAGE_MS = 2000;
/** Long enough for a sender that gives up after a few tries to do so. */
const REFUSING_MS = 15_000;
/** Longer than a job's heartbeat and an outbox lease, so that another replica has taken over by then. */
const FROZEN_MS = 16_000;
const WOKEN_MS = 3000;
/** From 20:00 to 07:00 by New York's clocks. */
const NIGHT_MS = 12 * 3600_000;

/** The bot waits only so long for an answer there. */
export const onTheWire = ({ kind }: FaultSite): boolean => kind === 'slack' || kind === 'server' || kind === 'model';
const byPerson = ({ kind }: FaultSite): boolean => kind === 'message' || kind === 'command' || kind === 'click';
const beforeSlackCall = ({ kind, side }: FaultSite): boolean => kind === 'slack' && side === 'before';
const pick = (luck: number, ...orders: Order[]): Order => orders[Math.floor(luck * orders.length)] ?? 'go';

export const FAULTS: Fault[] = [
  {
    name: 'kill',
    appliesTo: () => true,
    async strikeAll(stage, release) {
      await stage.killBots();
      release('cut');
      await stage.startBot();
    },
  },
  {
    name: 'duplicate-event',
    appliesTo: ({ kind, side }, { script }) =>
      kind === 'message' || (kind === 'step' && side === 'before' && script[0]?.say?.startsWith('/') === false),
    strikeOne({ kind }, play) {
      if (kind === 'step') play.dm.repeatEvents();
      return kind === 'step' ? 'go' : 'twice';
    },
  },
  { name: 'reordered-event', appliesTo: ({ kind }) => kind === 'message', strikeOne: () => 'late' },
  { name: 'double-click', appliesTo: ({ kind }) => kind === 'click', strikeOne: () => 'twice' },
  { name: 'rate-limit', appliesTo: beforeSlackCall, strikeOne: () => 'refuse' },
  {
    name: 'published-limits',
    appliesTo: beforeSlackCall,
    async strikeAll({ slack }, release) {
      slack.enforceLimits();
      release();
    },
  },
  {
    name: 'refusing-slack',
    appliesTo: beforeSlackCall,
    async strikeAll({ slackProxy }, release) {
      slackProxy.refusing = true;
      release();
      await sleep(REFUSING_MS);
      slackProxy.refusing = false;
    },
  },
  {
    name: 'refused-message',
    // An approver who can never be sent the question leaves a run waiting, as it should.
    appliesTo: (place, { runbook }) => beforeSlackCall(place) && place.refusable === true && !runbook,
    strikeOne: () => 'deny',
  },
  {
    name: 'dropped-reply',
    appliesTo: ({ kind }) => kind === 'slack',
    strikeOne: ({ side }, _play, luck) => (side === 'after' ? 'drop' : pick(luck, 'drop', 'late')),
  },
  {
    name: 'dropped-socket',
    appliesTo: byPerson,
    async strikeAll(stage, release) {
      release();
      // What the people sent is on its way by then, and has no ack yet.
      await sleep(0);
      stage.slack.dropSockets();
    },
  },
  {
    name: 'dead-server',
    appliesTo: ({ kind }) => kind === 'server',
    async strikeAll(stage, release) {
      await stage.servers.close();
      release('cut');
      await sleep(OUTAGE_MS);
      await stage.servers.reopen();
    },
  },
  {
    name: 'refusing-server',
    appliesTo: ({ kind, side }) => kind === 'server' && side === 'before',
    strikeOne: () => 'deny',
  },
  { name: 'hanging-server', appliesTo: ({ kind }) => kind === 'server', strikeOne: () => 'drop' },
  {
    name: 'failing-model',
    appliesTo: ({ kind }) => kind === 'model',
    strikeOne: (_place, _play, luck) => pick(luck, 'twice', 'refuse', 'drop'),
  },
  {
    name: 'database-restart',
    needsPostgres: true,
    appliesTo: () => true,
    async strikeAll({ database }, release) {
      await database?.close();
      release();
      await sleep(OUTAGE_MS);
      await database?.reopen();
    },
  },
  {
    name: 'frozen-replica',
    appliesTo: () => true,
    async strikeAll(stage, release) {
      const frozen = stage.awake();
      for (const bot of frozen) bot.freeze();
      release();
      // The embedded database allows no second process, so there the one bot wakes and goes on.
      await Promise.all([sleep(FROZEN_MS), stage.database && stage.startBot()]);
      for (const bot of frozen) bot.thaw();
      if (!stage.database) for (const bot of frozen) bot.state = 'awake';
      else setTimeout(() => frozen.map((bot) => bot.stop()), WOKEN_MS).unref();
    },
  },
  {
    name: 'dst-night',
    once: true,
    // A script that names times moves the clock itself.
    appliesTo: ({ kind }, { script }) => (kind === 'step' || kind === 'click') && !script.some(({ until }) => until),
    async strikeAll(stage, release) {
      stage.moveClockTo(Math.max(OPENING_TIME + NIGHT_MS, stage.now().getTime()));
      release();
    },
  },
];

export const isShared = (fault: Fault): fault is SharedFault => 'strikeAll' in fault;
