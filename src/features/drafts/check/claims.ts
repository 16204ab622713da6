import type { Metric } from '../../../../servers/drafts/contract/draft.ts';
import { clauseAt, formOf, isDenied, isStart, listAt, wayOf } from './clauses.ts';
import type { Names } from './names.ts';
import { axisOf, qualifiersAt } from './qualifiers.ts';
import { againstAt, isAgainst, ownerOf, type Runs, runsAt, subjectAt } from './runs.ts';
import { type Claim, isTime } from './snapshot.ts';
import type { Statement } from './statements.ts';
import { is, skip, type Term } from './terms.ts';

/**
 * What the figure at this place says of the snapshot: several things, if it is said of several runs or metrics. Null
 * unless the words that tie it to a metric and a run are all understood.
 */
export function claimsAt(statement: Statement, at: number, names: Names): Claim[] | null {
  const { terms } = statement;
  const figure = terms[at]?.figure;
  const clause = clauseAt(terms, at);
  const measured = metricsOf(statement, at, names);
  if (!figure || !measured || isDenied(terms, at)) return null;

  const form = formOf(terms, at);
  const said = wayOf(terms, at);
  const owner = ownerOf(statement, at, names);
  // In "DIN is 1.8× DeepFM", the first run is the subject.
  const first = clause.find((place) => place < at && is(terms[place], 'run', 'baseline') && !isAgainst(terms, place));
  const subject = subjectAt(statement, form === 'change' && first !== undefined ? first + 1 : (said?.at ?? at), names);
  const isOurs = (form === 'change' ? subject : owner).isSure && !clause.some((place) => is(terms[place], 'name'));
  if (!isOurs && measured.flat().some(({ run }) => run)) return null;

  const other = clause.find(
    (place) => is(terms[place], 'run', 'baseline') && !listAt(terms, subject.at).includes(place),
  );
  const against = againstAt(statement, at, names) ?? (other === undefined ? null : runsAt(statement, other, names));
  const each = ({ runs, at: place }: Runs): string[][] =>
    place < 0 ? [runs] : inTurn(terms, at, listAt(terms, place)).map((one) => runsAt(statement, one, names));
  const [owners, subjects] = [each(owner), each(subject)];
  const stated = terms.flatMap((term, place) => (term.figure && formOf(terms, place) === 'value' ? place : []));
  const [from, to] = [
    stated.find((place) => isStart(terms, place) && clause.includes(place)),
    stated.find((place) => is(terms[skip(terms, place, -1, 'filler')], 'to') && clause.includes(place)),
  ].map((place) => (place === undefined ? undefined : terms[place]?.figure));

  const metricAt = metricAfter(terms, at) ?? metricBefore(terms, at);
  const qualifiers = qualifiersAt(terms, at, typeof metricAt === 'number' ? metricAt : at);

  return measured.flatMap((metrics) =>
    (form === 'change' ? subjects : owners).map((runs, index) => ({
      figure,
      form,
      metrics,
      qualifiers,
      owners: runs,
      subjects: subjects[index] ?? subject.runs,
      against,
      way: said?.way ?? null,
      isGap: clause.some((place) => is(terms[place], 'gap')),
      span: from && to ? { from, to } : null,
    })),
  );
}

/** "A and B are 1 and 2" gives each its own. One figure is said of them all. */
function inTurn(terms: Term[], figure: number, listed: number[]): number[] {
  const figures = listAt(terms, figure);
  const index = figures.indexOf(figure);
  return figures.length === listed.length ? listed.slice(index, index + 1) : listed;
}

/** The values of each metric that the figure is said of. */
function metricsOf({ terms, above }: Statement, at: number, names: Names): Metric[][] | null {
  const named = metricAfter(terms, at) ?? metricBefore(terms, at);
  if (named === 'other') return null;
  const found = named === null ? null : inTurn(terms, at, listAt(terms, named)).map((one) => terms[one]?.metrics ?? []);
  const way = formOf(terms, at) === 'change' && wayOf(terms, at)?.way;
  const isOfTime = terms[at]?.figure?.unit === 'time' || way === 'faster' || way === 'slower';
  const clause = clauseAt(terms, at);
  if (found && (!isOfTime || (named !== null && clause.includes(named)) || found.flat().some(isTime))) return found;

  // With no metric named, any other word could be what is measured.
  const others = clause.filter((place) => is(terms[place], 'word', 'aside'));
  if (others.some((place) => !isOfTime || !isPace(terms[place]))) return null;
  const { metrics } = names;
  const heading = above.flat().find((term) => is(term, 'metric'))?.metrics;
  if (isOfTime) return metrics.some(isTime) ? [metrics.filter(isTime)] : null;
  if (heading) return [heading];
  const leading = metrics.filter(({ name, run }) => run && name === metrics[0]?.name);
  return leading.length > 0 && terms.some((term) => is(term, 'run', 'baseline')) ? [leading] : null;
}

/** Of "12 minutes per epoch" or "an average step takes 3 s". */
function isPace(term: Term | undefined): boolean {
  return axisOf(term) !== undefined || /^(?:每|average)$/.test(term?.key ?? '');
}

/** "0.75 AUC" and "a 1% gain in AUC". In "64 GPUs" it is something `other`. */
function metricAfter(terms: Term[], at: number): number | 'other' | null {
  const next = skip(terms, at, 1, 'way', 'gap');
  const hasJoint = is(terms[next], 'of', 'preposition');
  const place = skip(terms, hasJoint ? next : next - 1, 1, 'filler');
  const hasOwnFigure = is(terms[skip(terms, place, 1, 'colon', 'verb', 'of', 'filler')], 'figure');
  if (is(terms[place], 'metric')) return hasOwnFigure ? null : place;
  if (terms[at]?.figure?.unit === 'time' && isPace(terms[place])) return null;
  const isWhere = is(terms[next], 'preposition') && (next === at + 1 || terms[next]?.key !== 'in');
  return is(terms[place], 'word', 'name', 'aside') && !isWhere ? 'other' : null;
}

/** The nearest metric to the left, unless words come between that could be what is measured. */
function metricBefore(terms: Term[], at: number): number | 'other' | null {
  let passedVerb = false;
  for (let place = at - 1; place >= 0; place--) {
    const term = terms[place];
    if (is(term, 'metric')) return place;
    if (terms[at]?.figure?.unit === 'time' && isPace(term)) continue;
    if (is(term, 'word', 'name') || (is(term, 'aside') && !passedVerb)) return 'other';
    // In "AUC on the held-out split is 0.75", the verb leads back to the metric.
    passedVerb ||= is(term, 'verb', 'way', 'close', 'pause', 'colon', 'figure');
  }
  return null;
}
