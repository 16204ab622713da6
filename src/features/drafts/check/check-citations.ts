import type { Confirmation, Evidence } from '../../../../servers/drafts/contract/draft.ts';
import { headingKey, type Line, sectionsOf } from '../../../lib/markdown/text.ts';
import { type Findings, MAX_PROBLEMS, type Problem } from './problem.ts';

const MARK = /(?<!\\)\[\^?S?(\d{1,3}(?:[,，] ?\d{1,3}){0,20})\](?!\()/g;
const LINK = /(?<!\\)\]\(<?([^\s)>#][^\s)>]{0,2000})|\b(?:https?:\/\/|www\.)[^\s<>|)\]"，。；）]+/gi;
const ITEM = /^\s*(?:[-*+]|\d+[.)]|\[\^?S?\d+\]:?)\s+(\S.*)/;
const SOURCE_HEADINGS = [
  'sources',
  'references',
  'citations',
  '来源',
  '数据来源',
  '资料来源',
  '参考',
  '参考资料',
  '参考文献',
];

/** A citation is a mark such as [2], a link, or an entry in the list of sources. Code is not read. */
export function* checkCitations(lines: Line[], { sources, quoted }: Evidence, confirmed: Confirmation[]): Findings {
  const titles = sources.map(({ title }) => title);
  const links = [...sources.flatMap(({ url }) => url ?? []), ...[...quoted, ...titles].flatMap(linksIn)];
  const known = new Set(links.map(pageOf));
  const listed = lines.map(() => false);
  for (const { title, from, to } of sectionsOf(lines)) {
    if (SOURCE_HEADINGS.includes(headingKey(title))) listed.fill(true, from + 1, to);
    yield null;
  }
  const namesSource = (entry: string): boolean =>
    linksIn(entry).length > 0 ||
    titles.some((title) => headingKey(entry).includes(headingKey(title))) ||
    quoted.some((text) => text.includes(entry));

  let count = 0;
  for (const [index, { number, text, code }] of lines.entries()) {
    yield null;
    const prose = code ? '' : text.replace(/`[^`]*`/g, ' ');
    const unread: string[] = [];
    for (const [mark, list] of new Map([...prose.matchAll(MARK)].map(([mark, list = '']) => [mark, list]))) {
      const cited = list.split(/[,，]/).map(Number);
      if (cited.some((place) => place < 1 || place > sources.length) && !isQuoted(text, mark, quoted))
        unread.push(mark);
      yield null;
    }
    const isListed = listed[index];
    const entry = !code && isListed ? ITEM.exec(text)?.[1] : undefined;
    const links = linksIn(prose).filter((link) => !known.has(pageOf(link)));
    if (isListed) unread.push(...links.slice(0, MAX_PROBLEMS));
    if (unread.length === 0 && entry && !namesSource(entry)) unread.push(entry);
    const place = { line: number, text: text.trim() };
    const isKept = (link: string): boolean =>
      confirmed.some(({ figure, line }) => figure === link && line === place.text);
    const problems = (kind: 'citation' | 'link', all: string[]): Problem[] =>
      [...new Set(all)].map((citation) => ({ kind, ...place, citation }));
    const unkept = isListed ? [] : links.filter((link) => !isKept(link));
    for (const problem of [...problems('citation', unread), ...problems('link', unkept)]) {
      yield problem;
      if (++count === MAX_PROBLEMS) return;
    }
  }
}

function isQuoted(line: string, mark: string, quoted: string[]): boolean {
  return quoted.some((text) => text.split('\n').some((part) => part.includes(mark) && line.includes(part.trim())));
}

function linksIn(text: string): string[] {
  return [...text.matchAll(LINK)].map(([whole, target]) => target ?? whole.replace(/[.,;:!?*_]{1,5}$/, ''));
}

/** The same page whatever its fragment. A link in Markdown ends at a bracket, so what follows one is left out. */
function pageOf(link: string): string {
  return link.replace(/[#)].*/, '').replace(/\/$/, '');
}
