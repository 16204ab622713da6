import { clauseAt, isStart, listAt } from './clauses.ts';
import type { Names } from './names.ts';
import type { Statement } from './statements.ts';
import { is, skip, type Term } from './terms.ts';

export interface Runs {
  /** It may be any of these. */
  runs: string[];
  /** Where the statement names it; -1 if it does not. */
  at: number;
  /** False if words that are not understood may name something else. */
  isSure: boolean;
}

const isRun = (term: Term | undefined): boolean => is(term, 'run', 'baseline');

/** Whether the run at this place is the one that another is measured against. */
export function isAgainst(terms: Term[], at: number): boolean {
  const before = terms[skip(terms, listAt(terms, at)[0] ?? at, -1, 'filler')];
  return is(before, 'against', 'from') || before?.figure?.unit === 'ratio';
}

/** The runs that the nearest heading or lead-in names. Empty if none does. */
export function runsAbove({ above }: Statement, names: Names): string[] {
  const named = above.find((terms) => terms.some(isRun))?.filter(isRun) ?? [];
  const runs = named.flatMap(({ run }) => run ?? []);
  return named.length > 0 && runs.length === 0 ? names.baselinesOf([]) : runs;
}

export function runsAt(statement: Statement, at: number, names: Names): string[] {
  const { terms } = statement;
  const run = terms[at]?.run;
  if (run) return [run];
  const named = terms.flatMap((term) => term.run ?? []);
  return names.baselinesOf(named.length > 0 ? named : runsAbove(statement, names));
}

/** The run that the statement is speaking of at this place. */
export function subjectAt(statement: Statement, at: number, names: Names): Runs {
  const { terms } = statement;
  const clause = clauseAt(terms, at);
  const isSubject = (place: number): boolean => isRun(terms[place]) && !isAgainst(terms, place);
  const found = (place: number, isSure: boolean): Runs => ({
    runs: runsAt(statement, place, names),
    at: place,
    isSure,
  });

  let isSure = true;
  for (let place = at - 1, hasWord = false; place >= 0; place--) {
    if (isSubject(place)) return found(place, isSure);
    hasWord ||= is(terms[place], 'word');
    // A clause with no run has some other subject, if it has such words.
    const leavesClause = place === 0 || is(terms[place], 'pause', 'and', 'end');
    if (is(terms[place], 'name') || (hasWord && leavesClause)) isSure = false;
  }
  // "A gain of 1% for DIN".
  const later = clause.find(
    (place) =>
      place > at && isSubject(place) && is(terms[skip(terms, place, -1, 'filler')], 'preposition', 'of', 'by', 'open'),
  );
  if (later !== undefined) return found(later, isSure);
  const against = againstAt(statement, at, names);
  const above = runsAbove(statement, names);
  const usual = (above.length > 0 ? above : names.subjects).filter((run) => !against?.includes(run));
  const runs = usual.length > 0 ? usual : (against ?? []).flatMap((run) => names.counterpartsOf(run));
  return { runs, at: -1, isSure };
}

/** The run that the statement measures against, if it names one: in the clause, or else the nearest. */
export function againstAt(statement: Statement, at: number, names: Names): string[] | null {
  const { terms } = statement;
  const places = [...terms.keys()].filter((place) => isRun(terms[place]) && isAgainst(terms, place));
  const clause = clauseAt(terms, at);
  const own = places.filter((place) => clause.includes(place));
  const follows = own.find((place) => place > at && !terms.slice(at + 1, place).some((term) => is(term, 'figure')));
  const place = follows ?? own.findLast((one) => one < at) ?? own[0] ?? places.findLast((one) => one < at) ?? places[0];
  return place === undefined ? null : runsAt(statement, place, names);
}

/** The run whose value the figure is said to be. */
export function ownerOf(statement: Statement, at: number, names: Names): Runs {
  const { terms } = statement;
  const named = (place: number): Runs => ({ runs: runsAt(statement, place, names), at: place, isSure: true });

  // "0.67 for DIN" and "0.67 (DIN)".
  const joint = skip(terms, at, 1, 'metric');
  const label = skip(terms, joint, 1, 'filler');
  const isLabelled = is(terms[joint], 'open') ? is(terms[label + 1], 'close') : is(terms[joint], 'preposition', 'of');
  if (isLabelled && isRun(terms[label]) && !is(terms[skip(terms, label, 1, 'of', 'preposition', 'metric')], 'figure'))
    return named(label);

  // "Than DeepFM's 0.66", but not "beat DeepFM with 0.67".
  const possessor = skip(terms, at, -1, 'of', 'metric', 'open', 'filler');
  const isAt = terms[at - 1]?.key === 'at' && isRun(terms[at - 2]);
  const relative = terms.findLastIndex(({ key }, place) => place < at && /^(?:which|whose)$/.test(key));
  const antecedent = skip(terms, relative, -1, 'pause');
  // In "over DeepFM (0.67 vs 0.66)", the brackets are of both runs.
  const opensPair = is(terms[at - 1], 'open') && is(terms[at + 1], 'against', 'to');
  if (isAt || (isRun(terms[possessor]) && !opensPair)) return named(isAt ? at - 2 : possessor);
  if (clauseAt(terms, at)[0] === relative + 1 && isRun(terms[antecedent])) return named(antecedent);

  // "Up from 0.66", "0.67 vs 0.66" and "0.67 to 0.66".
  const subject = subjectAt(statement, at, names);
  const marker = skip(terms, at, -1, 'filler');
  const isScore = terms[marker]?.key === 'to' && is(terms[marker - 1], 'figure') && !isStart(terms, marker - 1);
  if (!isScore && !isStart(terms, at) && !is(terms[marker], 'against')) return subject;
  const others = againstAt(statement, at, names) ?? subject.runs.flatMap((run) => names.counterpartsOf(run));
  // A change may also start from an earlier value of the same run.
  return { ...subject, at: -1, runs: isStart(terms, at) ? [...others, ...subject.runs] : others };
}
