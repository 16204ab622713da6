import { asksForChanges, asksForReview, asksForWritten, readReviewRequest, readsAsTodo } from './documents.ts';

const MENTIONS_DOCUMENT =
  /review|retro|mortem|write[ -]?up|summar|research|prd|requirement|复盘|復盤|代码|提交|调研|研究|需求/i;
const MENTION_WITHIN = 600;
const PROSE_FILE = /\.(?:md|pdf|docx)$/i;

export interface DocumentChoice {
  workflow: string;
  /** False for a review that only a recent report can show to be of experiments. */
  sure: boolean;
  /** A review whose words and files leave its runs open, or name these. */
  review?: { names: string[] };
}

/** The document that a message asks for, going by its words and the names of its uploads. */
export function chooseDocument(text: string, uploads: string[], now: Date, zone: string): DocumentChoice | null {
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
