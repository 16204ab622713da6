import type { Confirmation, Draft, DraftVersion } from '../../../../servers/drafts/contract/draft.ts';
import { isAdmin, type Person } from '../../../index.ts';
import { giveWay } from '../../../lib/async/give-way.ts';
import { headingKey, type Line, linesOf, type Section, sectionsOf } from '../../../lib/markdown/text.ts';
import { findSecrets } from '../../../lib/text/secrets.ts';
import { checkCitations } from './check-citations.ts';
import { checkFigures } from './check-figures.ts';
import type { Findings, Problem } from './problem.ts';

export interface Publishers {
  publish: { publishers?: string[] };
}

/** Those whom the config lists; with no list, the draft's author and the admins. */
export function mayPublish(
  person: Pick<Person, 'id' | 'rights'>,
  { author }: Pick<Draft, 'author'>,
  config: Publishers,
): boolean {
  return config.publish.publishers?.includes(person.id) ?? (person.id === author || isAdmin(person));
}

interface Checked {
  shown: Pick<DraftVersion, 'markdown' | 'evidence'>;
  requiredSections: string[];
  confirmations: Confirmation[];
}

/** All that is wrong with the text of the version shown, in the order of its lines. */
export async function checkText(draft: Checked): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const problem of findingsIn(draft)) {
    if (problem) problems.push(problem);
    await giveWay();
  }
  const placeOf = (problem: Problem): number =>
    problem.kind !== 'section' && 'line' in problem ? problem.line : Number.MAX_SAFE_INTEGER;
  return problems.sort((a, b) => placeOf(a) - placeOf(b));
}

function* findingsIn({ shown, requiredSections, confirmations }: Checked): Findings {
  const all = linesOf(shown.markdown);
  const secrets = findSecrets(shown.markdown).map(
    ({ line, kind }) => ({ kind: 'secret', line, secret: kind }) as const,
  );
  const secretLines = new Set(secrets.map(({ line }) => line));
  // The other problems quote their line, which must not be one with a secret.
  const lines = all.map((line) => (secretLines.has(line.number) ? { ...line, text: '' } : line));
  yield* secrets;
  yield* checkCitations(lines, shown.evidence, confirmations);
  yield* checkFigures(lines, shown.evidence, confirmations);
  yield* checkSections(all, requiredSections);
}

function* checkSections(lines: Line[], required: string[]): Findings {
  const sections = sectionsOf(lines).filter(({ from, level }) => from > 0 || level > 1);
  for (const title of required) {
    const wanted = headingKey(title);
    const found: Section[] = [];
    for (const section of sections) {
      // "Risks and limits" will do for "Risks".
      if (headingKey(section.title).includes(wanted)) found.push(section);
      yield null;
    }
    const filled = found.some(({ from, to }) =>
      lines.slice(from, to).some(({ text, heading }) => !heading && text.trim()),
    );
    if (!filled) yield { kind: 'section', title, line: found[0] ? found[0].from + 1 : null };
  }
}
