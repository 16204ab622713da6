/**
 * A spreadsheet set to split at semicolons or tabs does not honour the quotes of a comma-separated file, so a cell can
 * also begin after either of those, or after a line break.
 */
const CELL_START = String.raw`(^|[;\t\r\n])`;
/** Apostrophes count as padding, so that text which already looks guarded gets one more and reads back unchanged. */
const FORMULA_AHEAD = String.raw`(?=(?:[^\S\t\r\n]|['"])*[-=+@－＝＋＠])`;

const UNGUARDED = new RegExp(`${CELL_START}${FORMULA_AHEAD}`, 'g');
const GUARDED = new RegExp(`${CELL_START}'${FORMULA_AHEAD}`, 'g');

/** Puts an apostrophe wherever a spreadsheet could see the start of a formula. */
export function guardFormulas(text: string): string {
  return text.replace(UNGUARDED, "$1'");
}

export function unguardFormulas(text: string): string {
  return text.replace(GUARDED, '$1');
}
