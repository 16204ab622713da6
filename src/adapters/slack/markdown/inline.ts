import type { MarkedToken, Token, Tokens } from 'marked';
import { destinationOf, namesDestination, posesAsAnother, safeUrl } from '../links.ts';
import { type Run, type Style, textOf, textRuns } from '../rich-text.ts';
import { type Names, toPlain } from '../text.ts';
import { unpadded } from './lexer.ts';

const STYLES = { strong: 'bold', em: 'italic', del: 'strike' } as const;
const ENTITIES = new Map(
  Object.entries({
    ...{ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00A0', ndash: '–', mdash: '—', hellip: '…' },
    ...{ times: '×', plusmn: '±', le: '≤', ge: '≥', larr: '←', rarr: '→', middot: '·', deg: '°', copy: '©' },
  }),
);

export function inlineRuns(tokens: Token[], names: Names, style: Style = {}): Run[] {
  return (tokens as MarkedToken[]).flatMap((token) => {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del':
        return inlineRuns(token.tokens, names, { ...style, [STYLES[token.type]]: true });
      case 'codespan':
        return textRuns(unpadded(token.text), { ...style, code: true });
      case 'br':
        return textRuns('\n');
      case 'checkbox':
        return [];
      case 'link':
        return linkRuns(token, names, style);
      case 'html':
        return textRuns(/^<br/i.test(token.raw) ? '\n' : toPlain(unpadded(token.raw), names), style);
      case 'text':
      case 'escape':
        return textRuns(decoded(token.text), style);
      default:
        // An image stays text: fetching it would tell its host whatever its address holds.
        return textRuns(unpadded(token.raw), style);
    }
  });
}

/** The reader always sees where a link leads. */
function linkRuns({ href, tokens }: Tokens.Link, names: Names, style: Style): Run[] {
  const target = decoded(href);
  const labelRuns = inlineRuns(tokens, names, style);
  const label = textOf(labelRuns);
  const url = safeUrl(target);
  const aside = (runs: Run[]): Run[] => [...textRuns(' (', style), ...runs, ...textRuns(')', style)];
  if (!url) return label === target || !target ? labelRuns : [...labelRuns, ...aside(textRuns(target, style))];

  const link = (text: string): Run[] => textRuns(text, style).map((run) => ({ ...run, type: 'link', url: url.href }));
  if (!label.trim()) return link(url.href);
  if (namesDestination(label, url)) return link(label);
  if (posesAsAnother(label, url)) return [...labelRuns, ...aside(link(url.href))];
  return [...link(label), ...aside(textRuns(destinationOf(url), style))];
}

function decoded(text: string): string {
  return unpadded(text).replace(/&(?:#(\d{1,7})|#x([\da-f]{1,6})|(\w{2,8}));/gi, (entity, decimal, hex, name) => {
    if (name) return ENTITIES.get(name) ?? entity;
    const code = decimal ? Number(decimal) : Number.parseInt(hex, 16);
    return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code).toWellFormed() : entity;
  });
}
