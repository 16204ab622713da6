import type { Language } from '../../../lib/text/language.ts';
import {
  type ImportProblem,
  type ImportProblemCatalogue,
  type ImportProblemKind,
  importProblemsEn,
  onSheetEn,
} from '../wording/import-problems.en.ts';
import { importProblemsZh, onSheetZh } from '../wording/import-problems.zh.ts';

const CATALOGUES: Record<Language, ImportProblemCatalogue> = { en: importProblemsEn, zh: importProblemsZh };
const ON_SHEET = { en: onSheetEn, zh: onSheetZh };
const MAX_QUOTED_LENGTH = 60;

export function describeImportProblem<Kind extends ImportProblemKind>(
  problem: ImportProblem<Kind>,
  language: Language,
): string {
  const text = CATALOGUES[language][problem.kind](problem);
  return problem.sheet === undefined ? text : ON_SHEET[language](excerpt(problem.sheet), text);
}

export function onSheet(problem: ImportProblem, sheet: string | undefined): ImportProblem {
  return sheet !== undefined && 'row' in problem ? { ...problem, sheet } : problem;
}

/** Ends the reading of a row, or of the file. It never leaves `readTodoFile`, which returns the problem. */
export class Unreadable extends Error {
  readonly problem: ImportProblem;

  constructor(problem: ImportProblem) {
    super(problem.kind);
    this.problem = 'value' in problem ? { ...problem, value: excerpt(problem.value) } : problem;
  }
}

export function excerpt(value: string): string {
  const line = value.replace(/\s+/g, ' ');
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH).toWellFormed()}…` : line;
}
