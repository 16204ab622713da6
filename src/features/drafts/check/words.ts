import { metricKey } from '../../../../servers/experiments/contract/metrics.ts';
import { type Figure, figureOfDigits, UNIT, withUnit } from './figures.ts';
import { spelledAt } from './number-words.ts';

/** A word, a Chinese character, a mark of punctuation or a figure. */
export interface Word {
  written: string;
  /** The same for each spelling of it. */
  key: string;
  figure?: Figure;
}

const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)';
const DAY = String.raw`(?:[0-2]?\d|3[01])`;
/** After one of these, a number that follows the month is not its day: "In May 30 users left". */
const WHOLE_MONTH = String.raw`\b(?:[Ii]n|[Dd]uring|[Tt]hroughout|[Ll]ast|[Ee]arly|[Ll]ate|[Mm]id|(?:end|start|middle) of)[ -]`;
const MONTH_NAME = new RegExp(`^${MONTH}$`);
const NO_UNIT = String.raw`(?![.,]?\d| ?${UNIT})`;
const LABEL =
  '[Vv]ersion|[Tt]able|[Ff]ig(?:ure|\\.)|[Ss]ection|[Cc]hapter|[Aa]ppendix|[Pp]hase|[Ss]tage|[Oo]ption|[Ii]ssue|PR|RFC|' +
  '[Tt]icket|[Dd]raft|[Ww]eek|[Ss]print|[Mm]ilestone|CUDA|HTTP';

/** What holds digits and measures nothing. */
const NOT_FIGURES = new RegExp(
  [
    // Links and citations.
    String.raw`\]\((?:(?!\]\()[^)\s]){0,2000}\)`,
    String.raw`\b(?:[a-z]{2,10}://|www\.)[!-(*-;=?-\\^-~]+`,
    String.raw`\[\^?S?\d{1,3}(?:, {0,2}\d{1,3}){0,20}\]`,
    // Dates and times.
    String.raw`\b\d{4}[-/.]\d\d?[-/.]\d\d?(?:T[\d:.]+Z?)?|\b\d\d?[-/.]\d\d?[-/.]\d{4}\b|\b20\d\d-(?:[01]\d|W\d\d)\b`,
    String.raw`(?<=\b(?:on|by|due|until|since) )\d\d?/\d\d?\b`,
    String.raw`\b${MONTH}\.? (?:19|20)\d\d${NO_UNIT}`,
    String.raw`(?<!${WHOLE_MONTH})\b${MONTH}\.? ${DAY}(?:st|nd|rd|th)?(?:[-–]\d\d?)?(?:,? \d{4})?${NO_UNIT}`,
    String.raw`\b${MONTH}\.? ${DAY}(?:[-–]\d\d?)?,? (?:19|20)\d\d${NO_UNIT}`,
    String.raw`(?<![\d.])\b\d\d?(?:[-–]\d\d?)?(?:st|nd|rd|th)? ${MONTH}\b(?:,? \d{4}\b)?`,
    String.raw`(?<![\d.])\b\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?${NO_UNIT}(?: ?[ap]m\b)?|\b\d\d? ?[ap]m\b`,
    String.raw`(?<![\d.])(?:\d{4} ?年|\d\d? ?月(?: ?\d\d? ?[日号])?|\d\d? ?号)|(?<=[上下中]午|[早晚]上) ?\d\d? ?点(?: ?\d\d? ?分)?`,
    // The numbers of lists, headings and other parts of a document.
    String.raw`^[\s>*+-]{0,20}(?:#{1,6} )?(?:\d{1,3}(?:\.\d\d?){0,4}[.)](?!\d)|\d{1,3}、|Step \d\d?[:.](?!\d))`,
    String.raw`^ {0,3}#{1,6} [1-9](?:\d?(?:\.\d\d?){1,4})?${NO_UNIT} `,
    String.raw`(?<=^|[\s:;,。])\([1-9]\)(?= ?\p{L})|(?<=[:;] ?)[1-9][)、]`,
    String.raw`(?:\b(?:${LABEL})|版本|阶段|方案|附录|(?<!(?![见如])\p{sc=Han})[图表]) ?[1-9]\d{0,5}(?:\.\d\d?){0,3}${NO_UNIT}`,
    String.raw`第 ?\d{1,4}(?![\d.]| ?个?[轮步e])`,
  ].join('|'),
  'gu',
);

/** Digits that are part of a name: ResNet-50, v2.1, #12, 1.2.3, 3rd, 3D or a commit. */
const IN_NAME = String.raw`(?<=[@#_]|[A-Za-z][-/.])\d+(?:\.\d+)*|\d+(?:\.\d+){2,}|\d+(?:st|nd|rd|th|D|FA)\b|(?=\d{0,39}[a-f])(?!\d+e\d+\b)\d[\da-f]{6,39}\b`;
const DIGITS = String.raw`(?:\d+(?:,\d{3}(?!\d)){0,6}(?:\.\d+)?|(?<![\w.])\.\d+)(?:[eE][-+]?\d{1,3}(?!\w))?`;
const WORD = new RegExp(
  [
    IN_NAME,
    String.raw`(?<sign>(?<![A-Za-z\d%)+-])[-+−–])?(?<figure>(?<digits>${DIGITS})(?:[ -]?(?<unit>${UNIT}))?)`,
    String.raw`(?<otherDigits>\p{Nd}+)`,
    String.raw`n['’]t\b|['’]s\b|\p{sc=Han}`,
    String.raw`(?:(?!\p{sc=Han}|n['’]t\b)[\p{L}\p{N}\p{M}]){1,200}(?:(?<=\d)\.\d+){0,5}`,
    String.raw`[,:;=()、。!?&→↑↓]|\.(?=\s|$)|->|[—–]|(?<= )[-/](?= )|[±≠]|(?<!^[\s>]{0,20})[<>≤≥](?==? ?[-+]?\.?\d)`,
  ].join('|'),
  'gu',
);
/** "x3" is three times. x86, x264 and video_x1 are names. */
const TIMES_FIRST = /(?<![\w./-]|\d )[x×](?!(?:64|86|26[45])\b)(\d{1,4}(?:\.\d{1,4})?)(?![\w-]|\.\d)/g;
const MAY_BE_SPELT = /^(?:[zotfsendhmbq]|an?$|[零一二两三四五六七八九十百千万亿翻加减数几上])/i;
const SPLITS = new Map(
  ['training', 'valid', 'validation', 'eval', 'dev', 'testing', 'accuracy'].map((word) => [word, metricKey(word)]),
);

/** The line without markup, links, dates, times and the numbers of lists. */
export function plainLine(line: string): string {
  return line
    .replace(/[①-⒛]|\p{Cf}/gu, '')
    .replace(/(?<![０-９])，|，(?![０-９]{3})/g, ', ')
    .normalize('NFKC')
    .replace(/\\(?=[^|\w])|[*`~]|(?<![A-Za-z\d])_+|(?<!_)_+(?![A-Za-z\d_])/g, '')
    .replace(NOT_FIGURES, ' ')
    .replace(TIMES_FIRST, '$1×')
    .replace(/(?<=[A-Za-z]{2})-?(?=0\.\d{1,20}(?![.\d]\d)|\d{1,9}(?:\.\d{1,9})?%)/g, ' ')
    .replace(/\b(vs|e\.g|i\.e|approx)\./gi, '$1');
}

export function* wordsIn(plain: string): Generator<Word> {
  for (let at = 0; ; ) {
    const found = Object.assign(WORD, { lastIndex: at }).exec(plain);
    if (!found) return;
    const { sign, digits, unit, otherDigits, figure: unsigned = '' } = found.groups ?? {};
    let figure: Figure | null = null;
    if (digits) figure = withUnit(figureOfDigits(unsigned, digits, sign), unit);
    else if (otherDigits) figure = figureOfDigits(otherDigits, otherDigits, undefined);
    else if (MAY_BE_SPELT.test(found[0])) figure = spelledAt(plain, found.index);
    const written = figure && !digits ? figure.written : found[0];
    at = found.index + written.length;
    yield { written, key: keyOf(written), ...(figure && { figure }) };
  }
}

export function isMonth(written: string): boolean {
  return MONTH_NAME.test(written);
}

/** The keys of a name or a phrase, between single spaces. */
export function phraseOf(text: string): string {
  return [...wordsIn(plainLine(text))].map(({ key }) => key).join(' ');
}

function keyOf(written: string): string {
  const lower = written.toLowerCase().replace('’', "'");
  return SPLITS.get(lower) ?? lower.replace(/(?<=^[a-z]{2,}[a-rt-z])s$/, '');
}
