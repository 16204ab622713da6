import type { Conversation } from './conversation.ts';
import type { Fault, Place } from './faults.ts';
import { Player, type Surroundings } from './player.ts';
import type { Point, Write } from './point.ts';
import { ReceiptCheck } from './receipts.ts';
import type { Scenario } from './scenario.ts';

/** A point of a scenario, under the name that it has in every run. */
export interface Spot extends Place {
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
  fault: 'ahead' | 'held' | 'struck' | 'missed' = 'ahead';
  readonly #visits = new Map<string, number>();

  constructor(target: Target, dm: Conversation, around: Surroundings) {
    this.target = target;
    this.dm = dm;
    this.player = new Player(around, dm, this.writes);
    this.receipts = new ReceiptCheck(target.scenario.receipts, dm, this.writes);
  }

  /** Notes the point, and tells whether it is the one aimed at. */
  pass({ kind, side, name, refusable }: Point): boolean {
    if (kind === 'slack' && side === 'after') this.receipts.look();
    const place = `${side} ${name}`;
    const visit = (this.#visits.get(place) ?? 0) + 1;
    this.#visits.set(place, visit);
    const label = visit === 1 ? place : `${place} #${visit}`;
    this.spots.push({ kind, side, label, refusable });
    return this.fault === 'ahead' && label === this.target.aim?.spot.label;
  }
}
