export type Span =
  | { kind: 'text'; text: string }
  | { kind: 'user' | 'channel'; id: string; label?: string }
  | { kind: 'broadcast'; label: string }
  | { kind: 'date'; seconds: number; format: string; label: string }
  | { kind: 'link'; url: string; label: string }
  | { kind: 'bold' | 'italic' | 'strike' | 'code' | 'pre' | 'quote'; children: Span[] };

const MARKS = { '*': 'bold', _: 'italic', '~': 'strike' } as const;
const TOKEN = /<[^<>\n]+>/g;
const FENCE_OR_QUOTE = /```\n?([\s\S]+?)\n?```\n?|((?:^(?:>|&gt;).*\n?)+)/gm;
// A mark counts only at the edge of a word, which is why Slack shows asterisks inside a Chinese sentence.
const INLINE =
  /<[^<>\n]+>|`([^`\n]+)`|(?<![\p{L}\p{N}])([*_~])(?!\s|\2)((?:<[^<>\n]+>|(?!\2|<[^<>\n]+>).)+)(?<!\s)\2(?![\p{L}\p{N}])/gu;

export function encodeEntities(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function decodeEntities(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** Reads Slack's markup. Tokens are found before entities are decoded, so escaped text never becomes one. */
export function parseMrkdwn(source: string): Span[] {
  return split(source, FENCE_OR_QUOTE, parseInline, ([, fenced, quoted = '']) =>
    fenced === undefined
      ? { kind: 'quote', children: parseInline(quoted.replace(/^(?:>|&gt;) ?/gm, '')) }
      : { kind: 'pre', children: parseTokens(fenced) },
  );
}

export function parseTokens(source: string): Span[] {
  return split(source, TOKEN, literal, ([token]) => readToken(token));
}

/** The spans as a reader sees them, with ids standing in for the names that a token does not carry. */
export function flatten(spans: Span[]): string {
  return spans.map(flattenOne).join('');
}

function flattenOne(span: Span): string {
  switch (span.kind) {
    case 'text':
      return span.text;
    case 'user':
      return `@${span.label ?? span.id}`;
    case 'channel':
      return `#${span.label ?? span.id}`;
    case 'broadcast':
    case 'date':
    case 'link':
      return span.label;
    case 'pre':
      return `${flatten(span.children)}\n`;
    default:
      return flatten(span.children);
  }
}

function parseInline(source: string): Span[] {
  return split(source, INLINE, literal, ([whole, code, mark, inner = '']) => {
    if (code !== undefined) return { kind: 'code', children: parseTokens(code) };
    if (mark === undefined) return readToken(whole);
    return { kind: MARKS[mark as keyof typeof MARKS], children: parseInline(inner) };
  });
}

function readToken(token: string): Span {
  const [target = '', ...rest] = decodeEntities(token.slice(1, -1)).split('|');
  const label = rest.join('|') || undefined;
  if (target.startsWith('@')) return { kind: 'user', id: target.slice(1), label };
  if (target.startsWith('#')) return { kind: 'channel', id: target.slice(1), label };
  if (target.startsWith('!date^')) {
    const [, seconds, format = ''] = target.split('^');
    return { kind: 'date', seconds: Number(seconds), format, label: label ?? format };
  }
  if (target.startsWith('!')) return { kind: 'broadcast', label: label ?? `@${target.slice(1)}` };
  return { kind: 'link', url: target, label: label ?? target };
}

function literal(source: string): Span[] {
  return source === '' ? [] : [{ kind: 'text', text: decodeEntities(source) }];
}

function split(
  source: string,
  pattern: RegExp,
  between: (source: string) => Span[],
  matched: (match: RegExpExecArray) => Span,
): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const match of source.matchAll(pattern)) {
    spans.push(...between(source.slice(end, match.index)), matched(match));
    end = match.index + match[0].length;
  }
  return [...spans, ...between(source.slice(end))];
}
