import { Lexer, type MarkedToken, type Token } from 'marked';

/** A stretch of text in one style. */
export interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  link?: string;
}

/** How deep in lists and quotations a block stands. */
interface Nesting {
  depth: number;
  quoted: boolean;
}

export type Marker = { kind: 'bullet' } | { kind: 'number'; value: number; start: number };

export type Block = Nesting &
  (
    | { kind: 'heading'; level: number; runs: Run[] }
    | { kind: 'paragraph'; runs: Run[]; marker?: Marker }
    | { kind: 'code'; text: string }
    | { kind: 'table'; rows: Run[][][]; align: ('left' | 'center' | 'right')[] }
    | { kind: 'rule' }
  );

const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: '\u00a0' };
/** Word refuses a file that holds one. */
const CONTROL = /(?![\n\t])[\p{Cc}\uFFFE\uFFFF]/gu;

/** What both formats are drawn from. HTML stays text, and no image is fetched. */
export function blocksOf(markdown: string): Block[] {
  const text = markdown.toWellFormed().replace(/\r\n?/g, '\n').replace(CONTROL, '');
  return blocks(Lexer.lex(text, { gfm: true }), { depth: 0, quoted: false });
}

function blocks(tokens: Token[], at: Nesting): Block[] {
  return (tokens as MarkedToken[]).flatMap((token): Block[] => {
    switch (token.type) {
      case 'space':
      case 'checkbox':
        return [];
      case 'hr':
        return [{ ...at, kind: 'rule' }];
      case 'heading':
        return [{ ...at, kind: 'heading', level: token.depth, runs: runs(token.tokens) }];
      case 'code':
        return [{ ...at, kind: 'code', text: token.text.replaceAll('\t', '    ') }];
      case 'blockquote':
        return blocks(token.tokens, { depth: at.depth + 1, quoted: true });
      case 'table': {
        const rows = [token.header, ...token.rows].map((row) => row.map((cell) => runs(cell.tokens)));
        return [{ ...at, kind: 'table', rows, align: token.align.map((side) => side ?? 'left') }];
      }
      case 'list':
        return token.items.flatMap((item, index) => {
          const inside = { ...at, depth: at.depth + 1 };
          const start = Number(token.start);
          const marker: Marker = token.ordered ? { kind: 'number', value: start + index, start } : { kind: 'bullet' };
          const content = blocks(item.tokens, inside);
          const [first, ...rest] = content;
          const box = item.task ? [{ text: item.checked ? '[x] ' : '[ ] ' }] : [];
          return first?.kind === 'paragraph' && !first.marker
            ? [{ ...first, marker, runs: [...box, ...first.runs] }, ...rest]
            : [{ ...inside, kind: 'paragraph' as const, marker, runs: box }, ...content];
        });
      case 'paragraph':
      case 'text':
        return [{ ...at, kind: 'paragraph', runs: runs(token.tokens ?? [token]) }];
      default:
        return [{ ...at, kind: 'paragraph', runs: [{ text: token.raw.trimEnd() }] }];
    }
  });
}

function runs(tokens: Token[], style: Omit<Run, 'text'> = {}): Run[] {
  return (tokens as MarkedToken[]).flatMap((token): Run[] => {
    switch (token.type) {
      case 'strong':
        return runs(token.tokens, { ...style, bold: true });
      case 'em':
        return runs(token.tokens, { ...style, italic: true });
      case 'del':
        // "3~5 ms, 8~9 ms" is no deletion.
        return token.raw.startsWith('~~')
          ? runs(token.tokens, { ...style, strike: true })
          : [{ ...style, text: token.raw }];
      case 'link':
      case 'image':
        return runs(token.tokens, SAFE_LINK.test(token.href) ? { ...style, link: token.href } : style);
      case 'codespan':
        return [{ ...style, code: true, text: token.text }];
      case 'escape':
        return [{ ...style, text: token.text }];
      case 'checkbox':
        return [];
      case 'br':
        return [{ text: '\n' }];
      case 'text':
        return token.tokens ? runs(token.tokens, style) : plain(token.raw, style);
      default:
        return [{ ...style, text: /^<br ?\/?>$/i.test(token.raw) ? '\n' : token.raw }];
    }
  });
}

/** CommonMark does not see the bold in 这是**“重点”**内容, since punctuation meets a letter there. */
function plain(text: string, style: Omit<Run, 'text'>): Run[] {
  return text
    .replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (entity, name: string) => ENTITIES[name] ?? entity)
    .split(/\*\*([^*\s](?:[^*\n]*[^*\s])?)\*\*/)
    .map((part, index) => ({ ...style, text: part, bold: style.bold || index % 2 === 1 }))
    .filter((run) => run.text !== '');
}
