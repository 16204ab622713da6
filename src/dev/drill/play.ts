import type { Conversation } from './conversation.ts';
import { Player, type Surroundings } from './player.ts';
import type { FaultSite, Order, Point, Write } from './point.ts';
import { ReceiptCheck } from './receipts.ts';
import { Operator } from './runbook/operator.ts';
import type { Scenario } from './scenario.ts';
import type { Stage } from './stage/stage.ts';

/** A point of a scenario, under the name that it has in every run. */
export interface Spot extends FaultSite {
  label: string;
}

/** One run to be made. With no aim it is a rehearsal. */
export interface Target {
  scenario: Scenario;
  aim: { fault: Fault; spot: Spot; luck: number } | null;
}

/** One person's run of a scenario, and what was seen of it. */
export class Play {
  readonly target: Target;
  readonly dm: Conversation;
  readonly player: Player;
  readonly spots: Spot[] = [];
  /** `pressed` holds the buttons of the script that the person had pressed by then. */
  readonly writes: (Write & { pressed: string[] })[] = [];
  readonly receipts: ReceiptCheck;
  /** Only a runbook's run has one. */
  readonly operator: Operator | undefined;
  fault: 'ahead' | 'held' | 'struck' | 'missed' = 'ahead';
  readonly #visits = new Map<string, number>();

  constructor(target: Target, dm: Conversation, around: Surroundings) {
    this.target = target;
    this.dm = dm;
    this.operator = target.scenario.runbook && new Operator(target.scenario.runbook, dm);
    this.player = new Player(around, dm, this.writes, this.operator);
    this.receipts = new ReceiptCheck(target.scenario.receipts, dm, this.writes);
  }

  /** Notes the point, and tells whether it is the one aimed at. */
  pass({ kind, side, name, refusable }: Point): boolean {
    if (kind === 'slack' && side === 'after') (this.operator ?? this.receipts).look();
    const place = `${side} ${name}`;
    const visit = (this.#visits.get(place) ?? 0) + 1;
    this.#visits.set(place, visit);
    const label = visit === 1 ? place : `${place} #${visit}`;
    this.spots.push({ kind, side, label, refusable });
    return this.fault === 'ahead' && label === this.target.aim?.spot.label;
  }
}

interface AnyFault {
  name: string;
  appliesTo(place: FaultSite, scenario: Scenario): boolean;
}

/** It strikes one person's run, the moment that the run reaches its point. */
export interface OwnFault extends AnyFault {
  /** `luck` is the run's seeded number, from 0 up to 1. */
  strikeOne(place: FaultSite, play: Play, luck: number): Order;
}

/** It strikes the whole stage, so runs are held at their points until many can share it. */
export interface SharedFault extends AnyFault {
  needsPostgres?: boolean;
  /** A stage can suffer it only once. */
  once?: boolean;
  /** `release` lets the held runs go on. With `cut`, a call that has not arrived yet never does. */
  strikeAll(stage: Stage, release: (how?: 'cut') => void): Promise<void>;
}

export type Fault = OwnFault | SharedFault;
