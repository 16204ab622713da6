import type { Confirmation, Evidence } from '../../../../servers/drafts/contract/draft.ts';
import type { Line } from '../../../lib/markdown/text.ts';
import { claimsAt } from './claims.ts';
import { clauseAt } from './clauses.ts';
import { Names } from './names.ts';
import { type Findings, MAX_PROBLEMS } from './problem.ts';
import { stepAt } from './qualifiers.ts';
import { Quotations } from './quotations.ts';
import { holds, truthOf } from './snapshot.ts';
import { type Statement, statementsOf } from './statements.ts';
import { TermReader } from './terms.ts';

/**
 * Names each figure that cannot be traced. One that is said of a run's metric is traced to the snapshot, and any other
 * to a text that code read or wrote.
 */
export function* checkFigures(lines: Line[], evidence: Evidence, confirmed: Confirmation[]): Findings {
  const names = new Names(evidence.metrics);
  const reader = new TermReader(names);
  const quotations = new Quotations(names);
  for (const text of [...evidence.quoted, ...evidence.sources.map(({ title }) => title)])
    yield* quotations.add(text, reader);

  const confirmedOn = Map.groupBy(confirmed, ({ line }) => line);
  const named = new Set<string>();
  for (const statement of statementsOf(lines, reader)) {
    yield null;
    if (!statement || quotations.has(statement)) continue;
    for (const [at, { figure, line }] of statement.terms.entries()) {
      if (!figure || at < statement.start || named.has(`${line} ${figure.written}`)) continue;
      yield null;
      const text = lines[line - 1]?.text.trim() ?? '';
      if (confirmedOn.get(text)?.some((given) => given.figure === figure.written)) continue;
      if (isStepOfValue(statement, at, names)) continue;
      const claims = claimsAt(statement, at, names);
      const untrue = claims?.find((claim) => !holds(claim, names));
      if (claims ? !untrue : quotations.supports(statement, at)) continue;
      yield { kind: 'figure', line, text, figure: figure.written, truth: untrue ? truthOf(untrue, names) : [] };
      if (named.add(`${line} ${figure.written}`).size === MAX_PROBLEMS) return;
    }
  }
}

/** The 9 of "0.75 at epoch 9" is traced with the value that was logged there. */
function isStepOfValue(statement: Statement, at: number, names: Names): boolean {
  const { terms } = statement;
  const own = stepAt(terms, at);
  if (!own) return false;
  return clauseAt(terms, at).some((place) => {
    const claims = terms[place]?.figure && !stepAt(terms, place) ? claimsAt(statement, place, names) : null;
    return claims?.some((claim) => claim.qualifiers.steps.some(({ step }) => step === own.step) && holds(claim, names));
  });
}
