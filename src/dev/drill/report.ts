import { COUNTS, type Count } from './counts.ts';
import { FAULTS } from './faults.ts';
import type { Outcome } from './round.ts';

const REHEARSAL = 'none (rehearsal)';
const SHOWN_LENGTH = 300;
const NAMES = Object.keys(COUNTS) as Count[];

export type Tally = Record<'runs' | 'faulted' | 'troubled' | Count, number>;

export interface Failure {
  scenario: string;
  fault: string;
  point: string | null;
  /** False when it was only a bystander to the faults of other runs. */
  struck: boolean;
  findings: Outcome['findings'];
  transcript: string[];
}

export interface Report {
  seed: number;
  database: 'embedded' | 'postgres';
  seconds: number;
  total: Tally;
  faults: Record<string, Tally>;
  failures: Failure[];
}

export const faultOf = ({ target }: Outcome): string => target.aim?.fault.name ?? REHEARSAL;

/** Every run is judged, but only one that its fault struck counts as faulted. */
export function tally(outcomes: Outcome[]): Tally {
  const found = outcomes.flatMap(({ findings }) => findings);
  return {
    runs: outcomes.length,
    faulted: outcomes.filter(({ struck }) => struck).length,
    troubled: outcomes.filter(({ troubled }) => troubled).length,
    ...Object.fromEntries(NAMES.map((name) => [name, found.filter(({ count }) => count === name).length])),
  } as Tally;
}

export function reportOn(outcomes: Outcome[], run: Pick<Report, 'seed' | 'database' | 'seconds'>): Report {
  const groups = Map.groupBy(outcomes, faultOf);
  const played = [REHEARSAL, ...FAULTS.map(({ name }) => name)].filter((name) => groups.has(name));
  return {
    ...run,
    total: tally(outcomes),
    faults: Object.fromEntries(played.map((name) => [name, tally(groups.get(name) ?? [])])),
    failures: failuresIn(outcomes),
  };
}

export function failuresIn(outcomes: Outcome[]): Failure[] {
  return outcomes
    .filter(({ findings }) => findings.length > 0)
    .map((outcome) => {
      const { target, struck, findings, transcript } = outcome;
      const point = target.aim?.spot.label ?? null;
      return { scenario: target.scenario.name, fault: faultOf(outcome), point, struck, findings, transcript };
    });
}

export function formatReport({ seed, database, seconds, total, faults, failures }: Report): string {
  const columns = ['runs', 'faulted', 'troubled', ...NAMES] as const;
  const row = (name: string, cells: (string | number)[]): string =>
    name.padEnd(18) + cells.map((cell, at) => String(cell).padStart((columns[at]?.length ?? 0) + 2)).join('');
  const rows = [...Object.entries(faults), ['total', total] as const].map(([name, counts]) =>
    row(
      name,
      columns.map((column) => counts[column]),
    ),
  );
  const rehearsalFailed = failures.some(({ fault }) => fault === REHEARSAL);
  return [
    row('fault', [...columns]),
    ...rows,
    '',
    ...(rehearsalFailed ? ['A scenario went wrong with no fault at all, so none was tried.'] : []),
    `${failures.length > 0 ? 'Failed' : 'Passed'}: ${NAMES.map((name) => `${total[name]} ${COUNTS[name]}`).join(', ')}.`,
    `${total.faulted} faulted tasks, ${database} database, seed ${seed}, ${seconds} s.`,
  ].join('\n');
}

export function formatFailure({ scenario, fault, point, struck, findings, transcript }: Failure): string {
  const where = point ? `${fault} ${struck ? '' : 'aimed '}${point}` : 'with no fault';
  return [
    `${scenario}, ${where}`,
    ...findings.map(({ count, what }) => `  ${count}: ${what}`),
    ...transcript.map((text) => `  > ${text.replaceAll('\n', ' / ').slice(0, SHOWN_LENGTH)}`),
    '',
  ].join('\n');
}
