import { changeTimers, type Db } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import { inZone } from '../../lib/time/due.ts';
import { type Absence, absencesOf, covers } from '../todos/absences.ts';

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

/** A rota with the absences of its people, which are not stored with it. */
export type LiveRota = Rota & { away: Absence[] };

export async function withAbsences(db: Db, workspace: string, rota: Rota, now: Date): Promise<LiveRota> {
  const people = [...rota.people, ...rota.overrides.map(({ person }) => person)];
  return { ...rota, away: await absencesOf(db, workspace, people, now) };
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

/** Whoever is out is passed over for the next in order. If all are out, the turn stays where it is. */
export function onCall(rota: LiveRota, time: Date): string {
  const overrides = rota.overrides.filter(({ from, until }) => new Date(from) <= time && time < new Date(until));
  const turn = turnAt(rota, time) % rota.people.length;
  const inOrder = [
    ...overrides.map(({ person }) => person).reverse(),
    ...rota.people.slice(turn),
    ...rota.people.slice(0, turn),
  ];
  const out = new Set(rota.away.filter((absence) => covers(absence, time)).map(({ person }) => person));
  return inOrder.find((person) => !out.has(person)) ?? inOrder[0] ?? '';
}

/** When somebody else is next on call. Null if that never happens. */
export function nextChange(rota: LiveRota, after: Date): Date | null {
  const edges = rota.overrides
    .flatMap(({ from, until }) => [new Date(from), new Date(until)])
    .concat(rota.away.flatMap(({ startsAt, endsAt }) => [startsAt, endsAt]))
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
  rota: LiveRota | null,
  now: Date,
  /** Whoever was on call until now, if that has just changed and is still to be told. */
  outgoing?: string,
): Promise<void> {
  const key = `rota:${workspace}:${name}`;
  const dueAt = outgoing ? now : rota && nextChange(rota, now);
  if (!rota || !dueAt) return changeTimers(db, { cancel: [key] });
  const action = {
    kind: 'start',
    workflow: 'rota.hand_over',
    input: { name, from: outgoing ?? onCall(rota, now) },
    channel: rota.channel,
    bulk: false,
  } as const;
  // Should that task fail, or its owner have lost their role, the timer comes again at each hand-over.
  const repeat = { rule: `FREQ=DAILY;INTERVAL=${rota.days}`, start: rota.start, zone: rota.zone, leadMinutes: 0 };
  await changeTimers(db, { set: [{ key, workspace, person: rota.owner, dueAt: dueAt.toISOString(), action, repeat }] });
}
