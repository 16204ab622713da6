import type { Db, Rule } from '../../index.ts';
import { runsOfLastReport } from '../experiments/last-report.ts';
import { asksForChanges, asksForReview, asksForWritten, readReviewRequest, readsAsTodo } from './language/documents.ts';

export function documentsRule(db: Db): Rule {
  return async (utterance) => {
    const { text, files, now, person, addressed, thread } = utterance;
    const uploads = files.map(({ name }) => name);
    const choice = addressed ? chooseDocument(text, uploads, now, person.zone) : null;
    if (!choice) return null;
    const { workflow, sure, review } = choice;
    const input = { text, files };
    if (!review || (sure && (review.names.length > 0 || !thread))) return { workflow, input };

    const { names } = review;
    const offered = await runsOfLastReport(db, utterance);
    if (names.length === 0 && offered) return { workflow, input: { ...offered, ...input } };
    const known = offered?.runs.map((name) => name.toLowerCase()) ?? [];
    const areRuns = names.length > 0 && names.every((name) => known.includes(name.toLowerCase()));
    return sure || areRuns ? { workflow, input } : null;
  };
}

const MENTIONS_DOCUMENT =
  /review|retro|mortem|write[ -]?up|summar|research|prd|requirement|复盘|復盤|代码|提交|调研|研究|需求/i;
const MENTION_WITHIN = 600;
const PROSE_FILE = /\.(?:md|pdf|docx)$/i;

interface DocumentChoice {
  workflow: string;
  /** False for a review that only a recent report can show to be of experiments. */
  sure: boolean;
  /** A review whose words and files leave its runs open, or name these. */
  review?: { names: string[] };
}

/** The document that a message asks for, going by its words and the names of its uploads. */
function chooseDocument(text: string, uploads: string[], now: Date, zone: string): DocumentChoice | null {
  if (!MENTIONS_DOCUMENT.test(text.slice(0, MENTION_WITHIN))) return null;
  const request = readReviewRequest(text);
  const { rest, paths, pages } = request;
  const files = [...uploads, ...paths];

  const leftOver = asksForChanges(rest);
  if (leftOver)
    return readsAsTodo(leftOver.join(' '), now, zone) ? null : { workflow: 'code-change-summary', sure: true };

  const written = asksForWritten(rest);
  if (written) {
    const isMeant = written.sure || files.length + pages.length > 0;
    return isMeant && !readsAsTodo(rest, now, zone) ? { workflow: written.kind, sure: true } : null;
  }

  const review = asksForReview(request);
  if (!review || readsAsTodo(rest, now, zone)) return null;
  const hasResults = files.some((name) => !PROSE_FILE.test(name));
  return { workflow: 'review', sure: hasResults || review.sure, review: hasResults ? undefined : review };
}
