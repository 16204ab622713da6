import { createHash } from 'node:crypto';
import { isShared, onTheWire } from './faults.ts';
import type { Fault, Spot, Target } from './play.ts';
import type { Scenario } from './scenario.ts';

/** Starting a bot is what costs, so a round is large; but a held task takes one of the bot's 200 slots. */
const ROUND_SIZE = 150;

export interface Rehearsed {
  scenario: Scenario;
  spots: Spot[];
}

/** The same seed and words always give the same number, from 0 up to 1. */
function chance(seed: number, ...words: unknown[]): number {
  return (
    createHash('sha256')
      .update([seed, ...words].join('\n'))
      .digest()
      .readUInt32BE() /
    2 ** 32
  );
}

/** Each fault at each point where it applies. Faults take turns, so that any beginning of the list has them all. */
export function planPass(rehearsed: Rehearsed[], faults: Fault[], seed: number, pass: number): Target[] {
  const ranked = faults.flatMap((fault) =>
    rehearsed
      .flatMap(({ scenario, spots }) =>
        spots
          .filter((spot) => fault.appliesTo(spot, scenario))
          .map((spot) => {
            const words = [pass, fault.name, scenario.name, spot.label];
            const target = { scenario, aim: { fault, spot, luck: chance(seed, 'luck', ...words) } };
            return { target, order: chance(seed, 'order', ...words) };
          }),
      )
      .sort((a, b) => a.order - b.order)
      .map(({ target }, turn) => ({ target, turn })),
  );
  return ranked.sort((a, b) => a.turn - b.turn).map(({ target }) => target);
}

/** Runs can share a stage if they have one config, and no fault but their own would strike them by design. */
export function intoRounds(targets: Target[]): Target[][] {
  const stages = Map.groupBy(targets, ({ scenario, aim }) =>
    JSON.stringify([scenario.config, aim && isShared(aim.fault) ? aim.fault.name : null]),
  );
  return [...stages.values()].flatMap((group) => {
    const size = Math.ceil(group.length / Math.ceil(group.length / ROUND_SIZE));
    // Runs that cannot be held for long keep together, so that the others need fewer strikes.
    const place = ({ scenario, aim }: Target): string => `${aim && onTheWire(aim.spot)} ${scenario.name}`;
    const sorted = group.toSorted((a, b) => place(a).localeCompare(place(b)));
    return Array.from({ length: Math.ceil(group.length / size) }, (_, at) => sorted.slice(at * size, (at + 1) * size));
  });
}
