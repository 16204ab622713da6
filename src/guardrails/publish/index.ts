import { isAdmin } from '../../domain/access.ts';
import type { Draft } from '../../domain/draft.ts';
import { headingKey, type Line, linesOf, sectionsOf } from '../../domain/draft-text.ts';
import type { Person } from '../../domain/person.ts';
import { findSecrets } from '../../infra/secrets.ts';
import { checkCitations } from './check-citations.ts';
import { checkFigures } from './check-figures.ts';
import type { Problem } from './problem.ts';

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

/** All that is wrong with the text of the version shown, in the order of its lines. */
export function checkText(draft: Pick<Draft, 'shown' | 'requiredSections' | 'confirmations'>): Problem[] {
  const { markdown, evidence } = draft.shown;
  const all = linesOf(markdown);
  const secrets = findSecrets(markdown).map(({ line, kind }) => ({ kind: 'secret', line, secret: kind }) as const);
  // The other problems quote their line, which must not be one with a secret.
  const lines = all.map((line) =>
    secrets.some((secret) => secret.line === line.number) ? { ...line, text: '' } : line,
  );
  const onLines = [
    ...secrets,
    ...checkCitations(lines, evidence, draft.confirmations),
    ...checkFigures(lines, draft.shown, draft.confirmations),
  ];
  const lineOf = (problem: Problem): number => ('line' in problem ? (problem.line ?? 0) : 0);
  return [...onLines.sort((a, b) => lineOf(a) - lineOf(b)), ...checkSections(all, draft.requiredSections)];
}

function checkSections(lines: Line[], required: string[]): Problem[] {
  const sections = sectionsOf(lines);
  return required.flatMap((title): Problem[] => {
    // "Risks and limits" will do for "Risks".
    const found = sections.filter(
      (section) => (section.from > 0 || section.level > 1) && headingKey(section.title).includes(headingKey(title)),
    );
    const filled = found.some(({ from, to }) =>
      lines.slice(from, to).some(({ text, heading }) => !heading && text.trim()),
    );
    return filled ? [] : [{ kind: 'section', title, line: found[0] ? found[0].from + 1 : null }];
  });
}
