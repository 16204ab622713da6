import { linesOf } from '../../../lib/markdown/text.ts';

/** The longer a stretch has grown, the less natural a place will do to end it. */
const CUT_AFTER = { block: 2000, unindentedLine: 4000, line: 8000, tableOrCode: 12_000 };
const ITEM = /^(?:[-*+]|\d{1,9}[.)])\s/;
const TABLE_RULE = /^[ :|-]+$/;
const MAX_REPEATED_LENGTH = 2000;

export interface Stretch {
  text: string;
  /** It was cut from within a block, such as a list, that began before it. */
  goesOn: boolean;
}

/** The parser takes time by the square of some blocks' length, so a long text is given to it in stretches. */
export function* stretchesOf(markdown: string): Generator<Stretch> {
  let stretch: Stretch = { text: '', goesOn: false };
  let before = '';
  /** The lines that opened the table or the code that is being read, with which a stretch cut from it begins again. */
  let open: { kind: 'table' | 'code'; lines: string } | null = null;
  for (const { text, code, heading } of linesOf(markdown)) {
    const isUnindented = /^\S/.test(text);
    if (open && (open.kind === 'code' ? !code : code || text.trim() === '')) open = null;
    const beginsBlock = heading !== null || (before.trim() === '' && isUnindented && !ITEM.test(text));
    const isRule = !code && text.includes('|') && TABLE_RULE.test(text);
    const place = open ? 'tableOrCode' : beginsBlock ? 'block' : isUnindented && !isRule ? 'unindentedLine' : 'line';
    if (stretch.text.length > CUT_AFTER[place]) {
      yield stretch;
      const repeated = open && open.lines.length <= MAX_REPEATED_LENGTH ? open.lines : '';
      stretch = { text: repeated, goesOn: place !== 'block' };
    }
    stretch.text += `${text}\n`;
    if (!open && code) open = { kind: 'code', lines: `${text}\n` };
    else if (!open && isRule) open = { kind: 'table', lines: `${before}\n${text}\n` };
    before = text;
  }
  yield { ...stretch, text: stretch.text.slice(0, -1) };
}
