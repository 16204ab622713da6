import bidiFactory from 'bidi-js';

const bidi = (bidiFactory as unknown as typeof bidiFactory.default)();
const MAY_RUN_LEFTWARD =
  /[\u0590-\u08FF\u200F\u202B\u202E\u2067\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
/** The library reads UTF-16 units, so a character beyond U+FFFF is given as two of its class. */
const STAND_INS: Record<string, string> = {
  L: 'aa',
  R: 'אא',
  AL: 'اا',
  EN: '00',
  AN: '٠٠',
  NSM: '\u0300\u0300',
  BN: '\u200D\u200D',
};

export interface Directions {
  rightToLeft: boolean;
  /** Unicode's embedding level at an index of the text. An odd one runs right to left. */
  levelAt(index: number): number;
}

/** A paragraph runs the way of its first letter. */
export function directionsOf(paragraph: string): Directions {
  if (!MAY_RUN_LEFTWARD.test(paragraph)) return { rightToLeft: false, levelAt: () => 0 };
  const units = paragraph.replace(/[^\0-\uFFFF]/gu, (wide) => STAND_INS[bidi.getBidiCharTypeName(wide)] ?? '!!');
  const { levels, paragraphs } = bidi.getEmbeddingLevels(units, 'auto');
  return { rightToLeft: paragraphs[0]?.level === 1, levelAt: (index) => levels[index] ?? 0 };
}

/** The pieces of one line, from left to right. */
export function inVisualOrder<Piece extends { level: number }>(pieces: Piece[], level = 0): Piece[] {
  const groups: Piece[][] = [];
  for (const piece of pieces) {
    const last = groups.at(-1);
    if (piece.level > level && last && (last[0]?.level ?? 0) > level) last.push(piece);
    else groups.push([piece]);
  }
  if (level % 2 === 1) groups.reverse();
  return groups.flatMap((group) => ((group[0]?.level ?? 0) > level ? inVisualOrder(group, level + 1) : group));
}
