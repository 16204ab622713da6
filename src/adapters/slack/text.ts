import { withPlainPhones } from '../../lib/text/slack-entities.ts';
import { escapeSlackText } from '../../lib/text/slack-wire.ts';
import { posesAsAnother, safeUrl } from './links.ts';

const TOKEN = /<([@#!]?)([^\s<>|]{1,2000})(?:\|([^<>\n]{0,500}))?>/g;
const LINK = /^(?:https?:\/\/|mailto:)/i;
const USER_TOKEN = /<@([UW]\w+)>/g;
/** A token, an entity or a character: what must not be cut in two. */
const ATOM = /<[^<>]*>|&\w+;|[\s\S]/gu;

export type Names = ReadonlyMap<string, string>;

export function mentionedPeople(text: string): string[] {
  return [...new Set([...text.matchAll(USER_TOKEN)].flatMap((match) => match[1] ?? []))];
}

export type Span = { kind: 'text'; text: string } | { kind: 'link' | 'channel'; target: string; label?: string };

/** Links and channels stay live; mentions become plain names, so nothing pings. */
export function spansOf(text: string, names: Names): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [token, sigil, target = '', label] = match;
    spans.push(plain(text.slice(end, match.index)));
    if (sigil === '' && LINK.test(target)) spans.push(...linkSpans(target, label || undefined));
    else if (sigil === '#' && /^[CG]\w+$/.test(target))
      spans.push({ kind: 'channel', target, label: label || undefined });
    else spans.push(plain(toPlain(token, names)));
    end = match.index + token.length;
  }
  return [...spans, plain(text.slice(end))];
}

function plain(text: string): Span {
  return { kind: 'text', text };
}

function linkSpans(target: string, label: string | undefined): Span[] {
  const url = safeUrl(target);
  const misleads = label && (!url || posesAsAnother(label, url));
  return misleads ? [plain(`${label} (`), { kind: 'link', target }, plain(')')] : [{ kind: 'link', target, label }];
}

/** Text for a mrkdwn field. Marks of formatting pass, since they cannot be escaped: see `couldFormat`. */
export function toMrkdwn(text: string, names: Names): string {
  return spansOf(text, names)
    .map((span) => {
      if (span.kind === 'text') return escapeSlackText(span.text);
      const label = span.label ? `|${escapeSlackText(span.label)}` : '';
      return `<${span.kind === 'channel' ? '#' : ''}${escapeSlackText(span.target)}${label}>`;
    })
    .join('');
}

/** Text for a plain_text field, which shows no tokens. */
export function toPlain(text: string, names: Names): string {
  return text.replace(TOKEN, (token, sigil: string, target: string, label?: string) => {
    if (sigil === '@' && /^[UW]\w+$/.test(target)) return `@${label ?? names.get(target) ?? target}`;
    if (sigil === '#' && /^[CG]\w+$/.test(target)) return `#${label || target}`;
    if (sigil === '!' && /^(?:here|channel|everyone)$/.test(target)) return `@${target}`;
    if (sigil === '!' && target.startsWith('subteam^')) return label ?? '@group';
    return sigil === '' && LINK.test(target) ? label || target : withPlainPhones(token);
  });
}

/** Cuts escaped text into pieces of at most `limit`, at line ends or else between words where it can. */
export function split(mrkdwn: string, limit: number): string[] {
  if (mrkdwn.length <= limit) return [mrkdwn];
  const pieces: string[] = [];
  let piece = '';
  for (const [atom] of mrkdwn.matchAll(ATOM)) {
    while (piece && piece.length + atom.length > limit) {
      const lineEnd = piece.lastIndexOf('\n');
      const cut = lineEnd > 0 ? lineEnd : afterLastWord(piece);
      pieces.push(piece.slice(0, cut));
      piece = piece.slice(lineEnd > 0 ? cut + 1 : cut);
    }
    // Only a link too long for any block is longer than the limit, and it is shown as text.
    if (atom.length > limit) pieces.push(...split(`&lt;${atom.slice(1, -1)}&gt;`, limit));
    else piece += atom;
  }
  return [...pieces, piece].filter((text) => text.trim() !== '');
}

/** A space before the last token's end may be inside a link's label. */
function afterLastWord(piece: string): number {
  const space = piece.lastIndexOf(' ');
  return space > Math.max(0, piece.lastIndexOf('>')) ? space + 1 : piece.length;
}

export function clip(text: string, limit: number, sizeOf = (piece: string): number => piece.length): string {
  if (sizeOf(text) <= limit) return text;
  let kept = '';
  let room = limit - sizeOf('…');
  for (const [atom] of text.matchAll(ATOM)) {
    room -= sizeOf(atom);
    if (room < 0) break;
    kept += atom;
  }
  return `${kept}…`;
}
