import { shorten } from '../../../index.ts';
import type { Messages } from '../wording.ts';
import type { Problem } from './problem.ts';

export const MAX_NAMED_PROBLEMS = 20;
const QUOTED_LENGTH = 160;

export function describeProblems(problems: Problem[], t: Messages['drafts']): string[] {
  const lines = problems.slice(0, MAX_NAMED_PROBLEMS).map((problem) => `• ${describe(problem, t.check)}`);
  return problems.length > lines.length ? [...lines, t.check.more(problems.length - lines.length)] : lines;
}

/** Enough to describe it. A line may be the whole draft, and have many problems. */
export function withShortQuote(problem: Problem): Problem {
  return 'text' in problem ? { ...problem, text: quoteOf(problem) } : problem;
}

/** Of a long line, the part that has the figure. */
function quoteOf({ text, figure }: { text: string; figure?: string }): string {
  const at = figure && text.length > QUOTED_LENGTH ? text.indexOf(figure) : 0;
  const rest = at > QUOTED_LENGTH * 0.75 ? `…${text.slice(at - QUOTED_LENGTH / 2).toWellFormed()}` : text;
  return shorten(rest, QUOTED_LENGTH);
}

function describe(problem: Problem, t: Messages['drafts']['check']): string {
  switch (problem.kind) {
    case 'figure':
      return t.figure(problem.line, shorten(problem.figure, QUOTED_LENGTH), quoteOf(problem), problem.truth ?? []);
    case 'citation':
    case 'link':
      return t[problem.kind](
        problem.line,
        shorten(problem.citation, QUOTED_LENGTH),
        shorten(problem.text, QUOTED_LENGTH),
      );
    case 'secret':
      return t.secret(problem.line, problem.secret);
    case 'section':
      return problem.line === null ? t.missingSection(problem.title) : t.emptySection(problem.line, problem.title);
    default:
      return t[problem.kind];
  }
}
