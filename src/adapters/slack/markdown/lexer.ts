import { getDefaults, Lexer, type Token, Tokenizer, type Tokens, type TokensList } from 'marked';
import { giveWay, mapGivingWay } from '../../../lib/async/give-way.ts';
import { linesOf } from '../../../lib/markdown/text.ts';

/** A noncharacter, which CommonMark takes for a letter. */
const FILLER = '\uFDD0';
const CJK = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\u3000-\u303F\uFF00-\uFFEF“”‘’…—]/u;
const PUNCTUATION = /[\p{P}\p{S}]/u;
const MARK_WITHIN_TEXT = /(?<=([^\s*~\\]))(?:\*{1,3}|~~)(?=([^\s*~]))/gu;
const BARE_URL = /^(?:https?:\/\/|www\.)[^\s\u3000-\u303F\uFF00-\uFFEF“”‘’…]+/i;
const SLACK_LINK = /^<((?:https?:\/\/|mailto:)[^\s<>|]+)\|([^<>\n]+)>/i;
const SLACK_MENTION = /^<[@#!][^\s<>|]{1,100}(?:\|[^<>\n]{0,500})?>/;
/** Pairing marks takes time by the square of their number. A paragraph past either limit is shown as it was written. */
const MAX_MARKS = 600;
const MAX_PARAGRAPH_LENGTH = 20_000;
const MAX_NESTING = 30;
/** Short rows are filled up with empty cells, of which a small text could ask for millions. */
const MAX_TABLE_CELLS = 20_000;

class ChatTokenizer extends Tokenizer {
  /** Chinese puts no space between an address and the comma after it. */
  override url(source: string): Tokens.Link | undefined {
    return super.url(BARE_URL.exec(source)?.[0] ?? source);
  }

  /** One tilde is a range, as in 3~5 days. */
  override del(source: string, masked: string, before?: string): Tokens.Del | undefined {
    return source.startsWith('~~') ? super.del(source, masked, before) : undefined;
  }

  override autolink(source: string): Tokens.Link | undefined {
    const [raw, href = '', text = ''] = SLACK_LINK.exec(source) ?? [];
    if (!raw) return SLACK_MENTION.test(source) ? undefined : super.autolink(source);
    return { type: 'link', raw, href, text, tokens: [{ type: 'text', raw: text, text }] };
  }

  /** HTML is text here, so the Markdown in and after it is read like any other. */
  override html(): undefined {
    return undefined;
  }

  override tag(source: string): Tokens.Tag | undefined {
    const [raw] = SLACK_MENTION.exec(source) ?? /^<br ?\/?>/i.exec(source) ?? [];
    return raw ? { type: 'html', raw, text: raw, inLink: false, inRawBlock: false, block: false } : undefined;
  }

  override table(source: string): Tokens.Table | undefined {
    const [raw = '', , rule = ''] = this.rules.block.table.exec(source) ?? [];
    return rule.split('|').length * raw.split('\n').length > MAX_TABLE_CELLS ? undefined : super.table(source);
  }

  /** A footnote looks like a link's definition, which would not be shown. */
  override def(source: string): Tokens.Def | undefined {
    return /^ {0,3}\[\^/.test(source) ? undefined : super.def(source);
  }
}

class BoundedLexer extends Lexer {
  #depth = 0;

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean): TokensList {
    if (++this.#depth > MAX_NESTING) throw new RangeError('The Markdown is nested too deeply.');
    const read = super.blockTokens(source, tokens, clipped);
    this.#depth -= 1;
    return read as TokensList;
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    const marks = source.match(/[*~[`]+|(?<![\p{L}\p{N}_])_/gu)?.length ?? 0;
    if (marks <= MAX_MARKS && source.length <= MAX_PARAGRAPH_LENGTH) return super.inlineTokens(source, tokens);
    tokens.push({ type: 'text', raw: source, text: source });
    return tokens;
  }
}

/** Every string taken from the tokens must go through `unpadded`. */
export async function lex(markdown: string): Promise<Token[]> {
  const padded = unpadded(markdown.replace(/^\uFEFF/, ''))
    .replace(MARK_WITHIN_TEXT, pad)
    .replace(/\r\n?/g, '\n');
  const lexer = new BoundedLexer({ ...getDefaults(), tokenizer: new ChatTokenizer() });
  const tokens: Token[] = [];
  for (const { text, goesOn } of stretchesOf(padded)) {
    if (tokens.length > 0) await giveWay();
    const read = lexer.blockTokens(text, []);
    if (goesOn)
      countOn(
        tokens.findLast(({ type }) => type !== 'space'),
        read[0],
      );
    tokens.push(...read);
  }
  // Last, since a link may be defined below its use.
  await mapGivingWay(lexer.inlineQueue, ({ src, tokens: inline }) => lexer.inlineTokens(src, inline));
  return tokens;
}

/** Items may all be written as "1.", so a list that was cut takes its numbers from its first part. */
function countOn(above: Token | undefined, below: Token | undefined): void {
  if (above?.type === 'list' && below?.type === 'list' && above.ordered && below.ordered) {
    below.start = Number(above.start) + above.items.length;
  }
}

export function unpadded(text: string): string {
  return text.replaceAll(FILLER, '');
}

/**
 * CommonMark lets a mark with punctuation on one side open or close only if a space is on the other, and Chinese has no
 * spaces: `**重点：**内容` would keep its asterisks. So the punctuation is held off with a letter that is never shown.
 */
function pad(mark: string, before: string, after: string): string {
  if (!CJK.test(before + after) || PUNCTUATION.test(before) === PUNCTUATION.test(after)) return mark;
  return PUNCTUATION.test(before) ? FILLER + mark : mark + FILLER;
}

/** The longer a stretch has grown, the less natural a place will do to end it. */
const CUT_AFTER = { block: 2000, unindentedLine: 4000, line: 8000, tableOrCode: 12_000 };
const ITEM = /^(?:[-*+]|\d{1,9}[.)])\s/;
const TABLE_RULE = /^[ :|-]+$/;
const MAX_REPEATED_LENGTH = 2000;

interface Stretch {
  text: string;
  /** It was cut from within a block, such as a list, that began before it. */
  goesOn: boolean;
}

/** The parser takes time by the square of some blocks' length, so a long text is given to it in stretches. */
function* stretchesOf(markdown: string): Generator<Stretch> {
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
