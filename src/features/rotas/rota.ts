import { changeTimers, type Db } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import { inZone } from '../../lib/time/due.ts';

export interface Rota {
  /** In lower case. */
  name: string;
  /** In their order. */
  people: string[];
  /** The length of a turn. */
  days: number;
  /** When the first person's turn begins, as `YYYY-MM-DDTHH:mm:ss` in `zone`. Until then they stand in. */
  start: string;
  zone: string;
  /** Where hand-overs are told. Null is in the DMs of those concerned. */
  channel: string | null;
  owner: string;
  /** Of its hand-over messages. */
  language: Language;
  /** A later one goes before an earlier. */
  overrides: { person: string; from: string; until: string }[];
}

export const ROTA_KEY = 'rota/';

/** Turns keep their time of day when the clocks change. */
function turnAt({ start, zone, days }: Rota, time: Date): number {
  const elapsed = inZone(time.toISOString(), zone).diff(inZone(start, zone), 'days').days;
  return Math.max(0, Math.floor(elapsed / days));
}

export function nextHandOver(rota: Rota, after: Date): Date {
  return inZone(rota.start, rota.zone)
    .plus({ days: (turnAt(rota, after) + 1) * rota.days })
    .toJSDate();
}

export function onCall(rota: Rota, time: Date): string {
  const override = rota.overrides.findLast(({ from, until }) => new Date(from) <= time && time < new Date(until));
  return override?.person ?? rota.people[turnAt(rota, time) % rota.people.length] ?? '';
}

/** When somebody else is next on call. Null if that never happens. */
export function nextChange(rota: Rota, after: Date): Date | null {
  const edges = rota.overrides
    .flatMap(({ from, until }) => [new Date(from), new Date(until)])
    .filter((edge) => edge > after);
  const last = Math.max(after.getTime(), ...edges.map(Number));
  let turnsPast = 0;
  for (let at = nextHandOver(rota, after); turnsPast < rota.people.length; at = nextHandOver(rota, at)) {
    edges.push(at);
    if (at.getTime() > last) turnsPast++;
  }
  return edges.sort((a, b) => Number(a) - Number(b)).find((edge) => onCall(rota, edge) !== onCall(rota, after)) ?? null;
}

/** One timer, for the next change. Its task tells of that, and sets the one after. */
export async function setHandOverTimer(
  db: Db,
  workspace: string,
  name: string,
  rota: Rota | null,
  now: Date,
): Promise<void> {
  const key = `rota:${workspace}:${name}`;
  const dueAt = rota && nextChange(rota, now);
  if (!rota || !dueAt) return changeTimers(db, { cancel: [key] });
  const action = {
    kind: 'start',
    workflow: 'rota.hand_over',
    input: { name, from: onCall(rota, now) },
    channel: rota.channel,
    bulk: false,
  } as const;
  // Should that task fail, or its owner have lost their role, the timer comes again at each hand-over.
  const repeat = { rule: `FREQ=DAILY;INTERVAL=${rota.days}`, start: rota.start, zone: rota.zone, leadMinutes: 0 };
  await changeTimers(db, { set: [{ key, workspace, person: rota.owner, dueAt: dueAt.toISOString(), action, repeat }] });
}
